// Runs load commands.
module load_unit
  import memory_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic        command_valid,
    output logic        command_ready,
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
  zqsig_pkg::load_cmd_t fields;
  logic room;

  assign fields = command;
  wire unused_fields = ^fields;
  assign request_valid  = command_valid && room;
  assign request_offset = fields.offset;
  assign request_words  = fields.words;
  assign command_ready  = request_ready && room;

  byte_writer #(
      .BUFFERED(1'b1)
  ) writer (
      .push   (command_valid && command_ready),
      .address(fields.address),
      // The bus is not ours to clear, so a scrub must not copy it.
      .in_data({in_beat.last, 1'b1, scrub ? 64'd0 : in_beat.bytes}),
      .*
  );
endmodule
