// Runs sample commands.
module sample_unit
  import memory_pkg::*;
#(
    parameter bit HAS_BALL = 1'b0
) (
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic        command_valid,
    output logic        command_ready,
    input  logic [63:0] command,
    output logic        done,
    output logic        starved,

    output byte_read_t  read,
    input  byte_reply_t reply,
    output poly_write_t write,
    input  logic        granted,

    // A gauss command's string goes to the gauss unit.
    output logic         gauss_push,
    input  logic         gauss_room,
    input  logic         gauss_done,
    output logic         gauss_valid,
    input  logic         gauss_ready,
    output string_beat_t string_beat
);
  localparam int ORDER_BITS = 32;  // XofCommand
  localparam logic [9:0] GAUSS_WORDS = 640;

  zqsig_pkg::sample_cmd_t fields;
  logic reader_room, xof_room, decoder_room, order_valid, order_ready, seed_valid, seed_ready;
  logic stream_valid, stream_ready, string_valid, string_ready;
  logic [ORDER_BITS-1:0] order;
  string_beat_t seed, stream;
  logic route_room, to_gauss, unused_routed, gauss_mode, decode_ready, decode_done;
  logic [3:0] unfinished;

  assign fields = command;
  wire unused_fields = ^{fields, seed.last};
  wire gauss = zqsig_config_pkg::RING512 != 0 && fields.format == zqsig_pkg::FORMAT_GAUSS;
  wire [9:0] words = gauss ? GAUSS_WORDS : 10'(fields.words);

  // Commands must finish in order, so the two kinds are never under way together.
  wire in_turn = zqsig_config_pkg::RING512 == 0 || gauss == gauss_mode || unfinished == 0;
  assign command_ready = reader_room && xof_room && decoder_room && gauss_room && route_room &&
      in_turn;
  wire push = command_valid && command_ready;
  wire has_nonce = fields.format != zqsig_pkg::FORMAT_BALL;

  assign gauss_push = push && gauss;
  assign done = decode_done || gauss_done;
  assign gauss_valid = string_valid && to_gauss;
  assign string_ready = zqsig_config_pkg::RING512 != 0 && to_gauss ? gauss_ready : decode_ready;

  always_ff @(posedge clk) begin
    if (push) gauss_mode <= gauss;
    if (push != done) unfinished <= push ? unfinished + 1'b1 : unfinished - 1'b1;
    if (rst) unfinished <= '0;
  end

  order_fifo route (
      .room     (route_room),
      .in_data  (gauss),
      .out_valid(unused_routed),
      .out_ready(string_valid && string_ready && string_beat.last),
      .out_data (to_gauss),
      .*
  );

  byte_reader reader (
      .room     (reader_room),
      .address  (fields.address),
      .words    (12'(fields.seed_words)),
      .out_valid(seed_valid),
      .out_ready(seed_ready),
      .out_data (seed),
      .*
  );

  order_fifo #(
      .WIDTH(ORDER_BITS)
  ) xof_orders (
      .room     (xof_room),
      .in_data  ({words, fields.seed_words, fields.nonce, has_nonce, fields.shake128}),
      .out_valid(order_valid),
      .out_ready(order_ready),
      .out_data (order),
      .*
  );

  zq_xof xof (
      .clk,
      .rst,
      .commands    (order),
      .commands_vld(order_valid),
      .commands_rdy(order_ready),
      .seeds       (seed.bytes),
      .seeds_vld   (seed_valid),
      .seeds_rdy   (seed_ready),
      .out         (stream),
      .out_vld     (stream_valid),
      .out_rdy     (stream_ready)
  );

  fifo #(
      .WIDTH($bits(string_beat_t)),
      .DEPTH(DATA_FIFO_DEPTH)
  ) between (
      .in_valid (stream_valid),
      .in_ready (stream_ready),
      .in_data  (stream),
      .out_valid(string_valid),
      .out_ready(string_ready),
      .out_data (string_beat),
      .*
  );

  string_decoder #(
      .HAS_BALL(HAS_BALL)
  ) decoder (
      .push        (push && !gauss),
      .room        (decoder_room),
      .target      (fields.target),
      .format      (fields.format),
      .weight      (fields.nonce[6:0]),
      .done        (decode_done),
      .string_valid(string_valid && !(zqsig_config_pkg::RING512 != 0 && to_gauss)),
      .string_ready(decode_ready),
      .*
  );
endmodule
