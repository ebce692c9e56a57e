// Runs ntt512 commands.
module ntt512_unit
  import memory_pkg::*;
(
    input logic clk,
    input logic halt,
    input logic scrub,

    input  logic        push,
    output logic        room,
    input  logic [63:0] command,
    output logic        done,

    output byte_read_t  reads  [2],  // the factors, then the polynomial
    input  byte_reply_t replies[2],
    output byte_write_t write,
    input  logic        granted
);
  logic rst, wipe;
  unit_reset reset (.*);

  localparam int BEAT_BITS = 72;  // NttBeat

  zqsig_pkg::ntt512_cmd_t fields;
  logic reader_room, factor_room, kernel_room, target_room, order_valid, order_ready;
  logic pair_valid, pair_ready, factors_valid, factors_ready, beat_valid, beat_room;
  logic waiting, last, unused_ordered;
  logic [1:0] order;
  logic [31:0] pair;
  logic [63:0] factors, bytes;
  logic [BEAT_BITS-1:0] beat;
  logic [6:0] position;
  logic [4:0] target;
  delay_t delay;

  assign fields = command;
  wire unused_fields = ^fields;
  assign room = reader_room && factor_room && kernel_room && target_room;

  block_reader #(
      .PAIRS(1'b1)
  ) reader (
      .room       (reader_room),
      .block      (fields.a[6:2]),
      .for_inverse(fields.inverse),
      .read       (reads[1]),
      .reply      (replies[1]),
      .out_valid  (pair_valid),
      .out_ready  (pair_ready),
      .out_data   (pair),
      .*
  );

  block_reader factor_reader (
      .push       (push && fields.product && !fields.inverse),
      .room       (factor_room),
      .block      (fields.b[6:2]),
      .for_inverse(1'b0),
      .read       (reads[0]),
      .reply      (replies[0]),
      .out_valid  (factors_valid),
      .out_ready  (factors_ready),
      .out_data   (factors),
      .*
  );

  // The kernel sees a command only once its first pair is there, or it would stop draining.
  order_slot #(
      .WIDTH(2)
  ) kernel_orders (
      .room     (kernel_room),
      .in_data  ({fields.product, fields.inverse}),
      .out_valid(order_valid),
      .out_ready(order_ready && pair_valid),
      .out_data (order),
      .*
  );

  zq_ntt512 kernel (
      .commands    (order),
      .commands_vld(order_valid && pair_valid),
      .commands_rdy(order_ready),
      .in          (pair),
      .in_vld      (pair_valid),
      .in_rdy      (pair_ready),
      .factors,
      .factors_vld (factors_valid),
      .factors_rdy (factors_ready),
      .out         (beat),
      .out_vld     (beat_valid),
      .out_rdy     (beat_room),
      .out_delay   (delay),
      .*
  );

  fifo #(
      .WIDTH(BEAT_BITS),
      .DEPTH(64),
      .LATE (64)
  ) beats (
      .room     (beat_room),
      .delay    (delay / 2 + 1'b1),  // a word takes two calls
      .push     (beat_valid),
      .in_data  (beat),
      .out_valid(waiting),
      .out_ready(granted),
      .out_data ({last, position, bytes}),
      .*
  );

  order_fifo #(
      .WIDTH(5)
  ) targets (
      .room     (target_room),
      .in_data  (fields.target[6:2]),
      .out_valid(unused_ordered),
      .out_ready(granted && last),
      .out_data (target),
      .*
  );

  assign write = '{valid: waiting, blank: 1'b0, address: {target, position}, data: bytes};
  always_ff @(posedge clk) done <= granted && last && !rst;
endmodule
