// Runs store commands. One is done when memory has it, and any event of its has been taken.
module store_unit
  import memory_pkg::*;
(
    input logic clk,
    input logic halt,
    input logic scrub,

    input  logic        push,
    output logic        room,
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
  logic rst, wipe;
  unit_reset reset (.*);

  zqsig_pkg::store_cmd_t fields;
  logic request_room, reader_room, notice_room, notify, in_memory, unused_last, unused_ordered;
  logic [3:0] unused_count;

  assign fields = command;
  wire unused_fields = ^fields;
  assign room = request_room && reader_room && notice_room;

  order_slot #(
      .WIDTH(28)
  ) requests (
      .room     (request_room),
      .in_data  ({fields.offset, fields.words}),
      .out_valid(request_valid),
      .out_ready(request_ready),
      .out_data ({request_offset, request_words}),
      .*
  );

  byte_reader reader (
      .room    (reader_room),
      .address (byte_address_t'(fields.address)),
      .words   (fields.words),
      .out_data({unused_last, out_bytes}),
      .*
  );

  assign notice_valid = in_memory && notify;
  wire finishes = in_memory && (!notify || notice_ready);

  order_fifo #(
      .WIDTH(9),
      .DEPTH(8)
  ) notices (
      .room     (notice_room),
      .in_data  ({fields.notify, fields.tag}),
      .out_valid(unused_ordered),
      .out_ready(finishes),
      .out_data ({notify, notice_tag}),
      .*
  );

  tally unfinished (
      .up   (written),
      .down (finishes),
      .count(unused_count),
      .any  (in_memory),
      .*
  );

  always_ff @(posedge clk) done <= finishes && !rst;
endmodule
