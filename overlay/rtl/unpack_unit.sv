// Runs unpack commands.
module unpack_unit
  import memory_pkg::*;
(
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
  zqsig_pkg::unpack_cmd_t fields;
  logic reader_room, decoder_room, string_valid, string_ready;
  string_beat_t string_beat;

  assign fields = command;
  wire unused_fields = ^fields;
  assign command_ready = reader_room && decoder_room;
  wire push = command_valid && command_ready;

  byte_reader reader (
      .room     (reader_room),
      .address  (fields.address),
      .words    (fields.words),
      .out_valid(string_valid),
      .out_ready(string_ready),
      .out_data (string_beat),
      .*
  );

  // Of the decoders it is refused most often, and has no cycles to spare.
  string_decoder #(
      .BUFFERED(1'b1)
  ) decoder (
      .room  (decoder_room),
      .target(fields.target),
      .format(fields.format),
      .weight('0),
      .*
  );
endmodule
