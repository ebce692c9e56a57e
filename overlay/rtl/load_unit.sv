// Runs load commands.
module load_unit
  import memory_pkg::*;
(
    input logic clk,
    input logic halt,
    input logic scrub,

    input  logic        push,
    output logic        room,
    input  logic [63:0] command,
    output logic        done,

    output logic        request_valid,
    input  logic        request_ready,
    output logic [15:0] request_offset,
    output logic [11:0] request_words,

    input  logic         in_valid,
    output logic         in_ready,
    input  string_beat_t in_beat,

    output byte_write_t write,
    input  logic        granted
);
  logic rst, wipe;
  unit_reset reset (.*);

  zqsig_pkg::load_cmd_t fields;
  logic request_room, writer_room;

  assign fields = command;
  wire unused_fields = ^fields;
  assign room = request_room && writer_room;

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

  byte_writer #(
      .ORDERS(8)
  ) writer (
      .room    (writer_room),
      .address (byte_address_t'(fields.address)),
      .in_room (in_ready),
      .delay   (8'd0),
      .in_valid(in_valid && in_ready),
      .in_data ({in_beat.last, 1'b1, in_beat.bytes}),
      .*
  );
endmodule
