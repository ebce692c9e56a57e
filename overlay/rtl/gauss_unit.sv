// Finishes both samplers' gauss commands: their strings share one kernel.
module gauss_unit
  import memory_pkg::*;
(
    input logic clk,
    input logic halt,
    input logic scrub,

    input  logic [1:0][63:0] commands,
    input  logic [1:0]       push,
    output logic [1:0]       room,
    output logic [1:0]       done,

    input  logic         [1:0] in_valid,
    output logic         [1:0] in_ready,
    input  string_beat_t       in_beats[2],

    output byte_write_t       writes[2],
    input  logic        [1:0] grants
);
  logic rst, wipe;
  unit_reset reset (.*);

  logic [1:0] set_valid, set_ready, word_valid, word_ready, beat_valid, beat_room;
  delay_t delays[2];
  logic [1:0] sets[2];
  string_beat_t words[2];
  bytes_beat_t beats[2];

  for (genvar i = 0; i < 2; i++) begin : g_sampler
    zqsig_pkg::sample_cmd_t fields;
    logic kernel_room, writer_room;

    assign fields = commands[i];
    wire unused_fields = ^fields;
    assign room[i] = kernel_room && writer_room;

    fifo #(
        .WIDTH($bits(string_beat_t))
    ) strings (
        .room     (in_ready[i]),
        .delay    (8'd0),
        .push     (in_valid[i] && in_ready[i]),
        .in_data  (in_beats[i]),
        .out_valid(word_valid[i]),
        .out_ready(word_ready[i]),
        .out_data (words[i]),
        .*
    );

    order_fifo #(
        .WIDTH(2)
    ) kernel_orders (
        .push     (push[i]),
        .room     (kernel_room),
        .in_data  (fields.words[1:0]),
        .out_valid(set_valid[i]),
        .out_ready(set_ready[i]),
        .out_data (sets[i]),
        .*
    );

    byte_writer writer (
        .push    (push[i]),
        .room    (writer_room),
        .address (page_address(fields.target[6:0])),
        .done    (done[i]),
        .in_valid(beat_valid[i]),
        .in_room (beat_room[i]),
        .delay   (delays[i] / 8 + 1'b1),  // a word takes eight draws
        .in_data (beats[i]),
        .write   (writes[i]),
        .granted (grants[i]),
        .*
    );
  end

  zq_gauss kernel (
      .commands0    (sets[0]),
      .commands0_vld(set_valid[0]),
      .commands0_rdy(set_ready[0]),
      .in0          (words[0]),
      .in0_vld      (word_valid[0]),
      .in0_rdy      (word_ready[0]),
      .out0         (beats[0]),
      .out0_vld     (beat_valid[0]),
      .out0_rdy     (beat_room[0]),
      .out0_delay   (delays[0]),
      .commands1    (sets[1]),
      .commands1_vld(set_valid[1]),
      .commands1_rdy(set_ready[1]),
      .in1          (words[1]),
      .in1_vld      (word_valid[1]),
      .in1_rdy      (word_ready[1]),
      .out1         (beats[1]),
      .out1_vld     (beat_valid[1]),
      .out1_rdy     (beat_room[1]),
      .out1_delay   (delays[1]),
      .*
  );
endmodule
