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
    input  logic        granted
);
  localparam int ORDER_BITS = 30;  // XofCommand

  zqsig_pkg::sample_cmd_t fields;
  logic reader_room, xof_room, decoder_room, order_valid, order_ready, seed_valid, seed_ready;
  logic stream_valid, stream_ready, string_valid, string_ready;
  logic [ORDER_BITS-1:0] order;
  string_beat_t seed, stream, string_beat;

  assign fields = command;
  wire unused_fields = ^{fields, seed.last};
  assign command_ready = reader_room && xof_room && decoder_room;
  wire push = command_valid && command_ready;
  wire has_nonce = fields.format != zqsig_pkg::FORMAT_BALL;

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
      .in_data  ({fields.words, fields.seed_words, fields.nonce, has_nonce, fields.shake128}),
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
      .room  (decoder_room),
      .target(fields.target),
      .format(fields.format),
      .weight(fields.nonce[6:0]),
      .*
  );
endmodule
