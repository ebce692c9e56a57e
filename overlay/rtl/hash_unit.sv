// Runs absorb and squeeze commands.
module hash_unit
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

    output byte_read_t  read,
    input  byte_reply_t reply,
    output byte_write_t write,
    input  logic        granted
);
  localparam int ORDER_BITS = 33;  // SpongeCommand

  absorb_cmd_t absorb;
  squeeze_cmd_t squeeze;
  logic reader_room, kernel_room, writer_room, order_valid, order_ready;
  logic in_valid, in_ready, beat_valid, beat_ready;
  logic [ORDER_BITS-1:0] order;
  string_beat_t in_beat;
  bytes_beat_t beat;

  assign absorb = command;
  assign squeeze = command;
  wire unused_fields = ^{absorb, squeeze, in_beat.last};
  assign command_ready = reader_room && kernel_room && writer_room;
  wire push = command_valid && command_ready;
  wire squeezing = absorb.op == OP_SQUEEZE;

  byte_reader reader (
      .push     (push && !squeezing),
      .room     (reader_room),
      .address  (absorb.address),
      .words    (absorb.words),
      .out_valid(in_valid),
      .out_ready(in_ready),
      .out_data (in_beat),
      .*
  );

  order_fifo #(
      .WIDTH(ORDER_BITS)
  ) kernel_orders (
      .room(kernel_room),
      .in_data({
        absorb.words,
        absorb.rate,
        absorb.tail,
        absorb.suffix,
        squeeze.permute && squeezing,
        squeeze.resume,
        absorb.raw,
        absorb.first,
        squeezing
      }),
      .out_valid(order_valid),
      .out_ready(order_ready),
      .out_data(order),
      .*
  );

  zq_sponge kernel (
      .clk,
      .rst,
      .commands    (order),
      .commands_vld(order_valid),
      .commands_rdy(order_ready),
      .in          (in_beat.bytes),
      .in_vld      (in_valid),
      .in_rdy      (in_ready),
      .out         (beat),
      .out_vld     (beat_valid),
      .out_rdy     (beat_ready)
  );

  byte_writer #(
      .BUFFERED(1'b1)
  ) writer (
      .room    (writer_room),
      .address (squeeze.address),
      .in_valid(beat_valid),
      .in_ready(beat_ready),
      .in_data (beat),
      .*
  );
endmodule
