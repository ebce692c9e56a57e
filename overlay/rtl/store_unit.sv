// Runs store commands. One is done when memory has it, and any event of its has been taken.
module store_unit
  import memory_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic        command_valid,
    output logic        command_ready,
    input  logic [63:0] command,
    output logic        done,

    input  logic       written,
    output logic       notice_valid,
    input  logic       notice_ready,
    output logic [7:0] notice_tag,

    output logic        request_valid,
    input  logic        request_ready,
    output logic [15:0] request_offset,
    output logic [11:0] request_words,

    output logic        out_valid,
    input  logic        out_ready,
    output logic [63:0] out_bytes,

    output byte_read_t  read,
    input  byte_reply_t reply
);
  zqsig_pkg::store_cmd_t fields;
  logic reader_room, notice_room, notify, unused_last, unused_ordered;
  logic [3:0] in_memory;  // and not yet done

  assign fields = command;
  wire unused_fields = ^fields;
  wire room = reader_room && notice_room;
  wire push = command_valid && command_ready;
  assign request_valid  = command_valid && room;
  assign request_offset = fields.offset;
  assign request_words  = fields.words;
  assign command_ready  = request_ready && room;

  byte_reader reader (
      .room    (reader_room),
      .address (fields.address),
      .words   (fields.words),
      .out_data({unused_last, out_bytes}),
      .*
  );

  order_fifo #(
      .WIDTH(9)
  ) notices (
      .room     (notice_room),
      .in_data  ({fields.notify, fields.tag}),
      .out_valid(unused_ordered),
      .out_ready(done),
      .out_data ({notify, notice_tag}),
      .*
  );

  assign notice_valid = in_memory != 0 && notify;
  assign done = in_memory != 0 && (!notify || notice_ready);

  always_ff @(posedge clk) begin
    if (written != done) in_memory <= written ? in_memory + 1'b1 : in_memory - 1'b1;
    if (rst) in_memory <= '0;
  end
endmodule
