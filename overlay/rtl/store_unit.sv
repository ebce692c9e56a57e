// Runs store commands. They are done when the DMA master says so.
module store_unit
  import memory_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic        command_valid,
    output logic        command_ready,
    input  logic [63:0] command,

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
  logic room, unused_last;

  assign fields = command;
  wire unused_fields = ^fields;
  assign request_valid  = command_valid && room;
  assign request_offset = fields.offset;
  assign request_words  = fields.words;
  assign command_ready  = request_ready && room;

  byte_reader reader (
      .push    (command_valid && command_ready),
      .address (fields.address),
      .words   (fields.words),
      .out_data({unused_last, out_bytes}),
      .*
  );
endmodule
