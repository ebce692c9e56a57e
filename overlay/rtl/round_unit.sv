// Runs round and report commands.
module round_unit
  import memory_pkg::*;
  import zqsig_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic        command_valid,
    output logic        command_ready,
    input  logic [63:0] command,
    output logic        done,

    output poly_read_t  reads  [2],
    input  poly_reply_t replies[2],
    output byte_write_t write,
    input  logic        granted,

    output logic    report_valid,
    input  logic    report_ready,
    output report_t report
);
  localparam int ORDER_BITS = 40;  // RoundCommand
  localparam int VALUES_BITS = 24 * zqsig_config_pkg::LANES + 5;  // PackBeat

  round_cmd_t fields;
  report_cmd_t report_fields;
  logic reader_room, kernel_room, writer_room, order_valid, order_ready, beat_valid, beat_ready;
  logic values_valid, values_ready;
  logic [ORDER_BITS-1:0] order;
  logic [VALUES_BITS-1:0] values;
  logic [1:0] word_valid, word_ready;
  word_t words[2];
  bytes_beat_t beat;

  assign fields = command;
  assign report_fields = command;
  wire unused_fields = ^{fields, report_fields};
  assign command_ready = reader_room && kernel_room && writer_room;
  wire push = command_valid && command_ready;
  wire reporting = fields.op == OP_REPORT;

  operand_readers readers (
      .push   ({fields.addend != ADDEND_NONE, 1'b1} & {2{push && !reporting}}),
      .room   (reader_room),
      .slots  ({fields.b, fields.a}),
      .natural(fields.format != FORMAT_NONE),
      .*
  );

  order_fifo #(
      .WIDTH(ORDER_BITS)
  ) kernel_orders (
      .room(kernel_room),
      .in_data({
        fields.bound,
        fields.format,
        fields.result,
        fields.subtract,
        fields.addend,
        fields.split,
        report_fields.tag,
        reporting
      }),
      .out_valid(order_valid),
      .out_ready(order_ready),
      .out_data(order),
      .*
  );

  zq_round round (
      .clk,
      .rst,
      .commands    (order),
      .commands_vld(order_valid),
      .commands_rdy(order_ready),
      .a           (words[0]),
      .a_vld       (word_valid[0]),
      .a_rdy       (word_ready[0]),
      .b           (words[1]),
      .b_vld       (word_valid[1]),
      .b_rdy       (word_ready[1]),
      .out         (values),
      .out_vld     (values_valid),
      .out_rdy     (values_ready),
      .reports     (report),
      .reports_vld (report_valid),
      .reports_rdy (report_ready)
  );

  zq_pack pack (
      .clk,
      .rst,
      .in     (values),
      .in_vld (values_valid),
      .in_rdy (values_ready),
      .out    (beat),
      .out_vld(beat_valid),
      .out_rdy(beat_ready)
  );

  byte_writer writer (
      .room    (writer_room),
      .address (fields.address),
      .in_valid(beat_valid),
      .in_ready(beat_ready),
      .in_data (beat),
      .*
  );
endmodule
