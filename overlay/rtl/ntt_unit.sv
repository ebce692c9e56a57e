// Runs ntt commands.
module ntt_unit
  import memory_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic        command_valid,
    output logic        command_ready,
    input  logic [63:0] command,
    output logic        done,

    output poly_read_t  read,
    input  poly_reply_t reply,
    output poly_write_t write   // always granted, so the pipeline's end never stalls
);
  zqsig_pkg::ntt_cmd_t fields;
  logic reader_room, kernel_room, target_room, order_valid, order_ready, inverse;
  logic in_valid, in_ready, out_valid, last, unused_ordered;
  word_t in_word, out_word;
  step_t position;
  slot_t target;

  assign fields = command;
  wire unused_fields = ^fields;
  assign command_ready = reader_room && kernel_room && target_room;
  wire push = command_valid && command_ready;

  poly_reader reader (
      .room       (reader_room),
      .slot       (fields.a),
      .natural    (1'b0),
      .for_inverse(fields.inverse),
      .out_valid  (in_valid),
      .out_ready  (in_ready),
      .out_data   (in_word),
      .*
  );

  // The kernel sees a command only once its first word is there, or it would stop draining.
  order_fifo kernel_orders (
      .room     (kernel_room),
      .in_data  (fields.inverse),
      .out_valid(order_valid),
      .out_ready(order_ready && in_valid),
      .out_data (inverse),
      .*
  );

  zq_ntt kernel (
      .clk,
      .rst,
      .commands    (inverse),
      .commands_vld(order_valid && in_valid),
      .commands_rdy(order_ready),
      .in          (in_word),
      .in_vld      (in_valid),
      .in_rdy      (in_ready),
      .out         ({last, position, out_word}),
      .out_vld     (out_valid),
      .out_rdy     (1'b1)
  );

  order_fifo #(
      .WIDTH($bits(slot_t))
  ) targets (
      .room     (target_room),
      .in_data  (fields.target),
      .out_valid(unused_ordered),
      .out_ready(done),
      .out_data (target),
      .*
  );

  assign write = '{valid: out_valid, address: {target, place_of(position)}, data: out_word};
  assign done  = out_valid && last;
endmodule
