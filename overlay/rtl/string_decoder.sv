// Turns byte strings into polynomials in slots, one string for each command.
module string_decoder
  import memory_pkg::*;
#(
    parameter bit HAS_BALL = 1'b0,
    parameter bit BUFFERED = 1'b0
) (
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic        push,
    output logic        room,
    input  slot_t       target,
    input  logic  [3:0] format,
    input  logic  [6:0] weight,  // for the ball
    output logic        done,
    output logic        starved,

    input  logic         string_valid,
    output logic         string_ready,
    input  string_beat_t string_beat,

    output poly_write_t write,
    input  logic        granted
);
  logic decode_room, ball_room, writer_room, order_valid, order_ready;
  logic decode_in_valid, decode_in_ready, decode_out_valid, decode_out_ready;
  logic beat_valid, beat_ready;
  logic [3:0] order;
  sample_beat_t decoded, beat;

  wire for_ball = HAS_BALL && format == zqsig_pkg::FORMAT_BALL;
  assign room = decode_room && ball_room && writer_room;

  order_fifo #(
      .WIDTH(4)
  ) decode_orders (
      .push     (push && !for_ball),
      .room     (decode_room),
      .in_data  (format),
      .out_valid(order_valid),
      .out_ready(order_ready),
      .out_data (order),
      .*
  );

  zq_decode decode (
      .clk,
      .rst,
      .commands    (order),
      .commands_vld(order_valid),
      .commands_rdy(order_ready),
      .in          (string_beat),
      .in_vld      (decode_in_valid),
      .in_rdy      (decode_in_ready),
      .out         (decoded),
      .out_vld     (decode_out_valid),
      .out_rdy     (decode_out_ready)
  );

  if (HAS_BALL) begin : g_ball
    logic weight_room, in_room, out_room, weight_valid, weight_ready, ball_in_ready, ball_out_valid;
    logic string_to_ball, beat_from_ball, in_routed, out_routed;
    logic [6:0] next_weight;
    sample_beat_t shuffled;

    assign ball_room = weight_room && in_room && out_room;

    order_fifo #(
        .WIDTH(7)
    ) ball_orders (
        .push     (push && for_ball),
        .room     (weight_room),
        .in_data  (weight),
        .out_valid(weight_valid),
        .out_ready(weight_ready),
        .out_data (next_weight),
        .*
    );

    // Two kernels share the input and the output, which both keep the order of the commands.
    order_fifo in_route (
        .room     (in_room),
        .in_data  (for_ball),
        .out_valid(in_routed),
        .out_ready(string_valid && string_ready && string_beat.last),
        .out_data (string_to_ball),
        .*
    );

    order_fifo out_route (
        .room     (out_room),
        .in_data  (for_ball),
        .out_valid(out_routed),
        .out_ready(beat_valid && beat_ready && beat.last),
        .out_data (beat_from_ball),
        .*
    );

    zq_ball ball (
        .clk,
        .rst,
        .commands    (next_weight),
        .commands_vld(weight_valid),
        .commands_rdy(weight_ready),
        .in          (string_beat),
        .in_vld      (string_valid && string_to_ball),
        .in_rdy      (ball_in_ready),
        .out         (shuffled),
        .out_vld     (ball_out_valid),
        .out_rdy     (beat_ready && beat_from_ball)
    );

    wire unused_routed = in_routed ^ out_routed;
    assign decode_in_valid = string_valid && !string_to_ball;
    assign string_ready = string_to_ball ? ball_in_ready : decode_in_ready;
    assign decode_out_ready = beat_ready && !beat_from_ball;
    assign beat_valid = beat_from_ball ? ball_out_valid : decode_out_valid;
    assign beat = beat_from_ball ? shuffled : decoded;
  end else begin : g_no_ball
    wire unused_weight = ^weight;
    assign ball_room = 1'b1;
    assign decode_in_valid = string_valid;
    assign string_ready = decode_in_ready;
    assign decode_out_ready = beat_ready;
    assign beat_valid = decode_out_valid;
    assign beat = decoded;
  end

  assign starved = beat_valid && beat.starved;

  poly_writer #(
      .BUFFERED(BUFFERED),
      .NATURAL (1'b1)
  ) writer (
      .room    (writer_room),
      .slot    (target),
      .in_valid(beat_valid),
      .in_ready(beat_ready),
      .in_data ({beat.last, 1'b1, beat.word}),
      .*
  );
endmodule
