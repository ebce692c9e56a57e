// The units for BLISS's ring, which share one read and one write port of the byte RAM.
module ring512_units
  import memory_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic [ 1:0] unit_valid,       // ntt512, then combine
    output logic [ 1:0] unit_ready,
    output logic [ 1:0] unit_done,
    input  logic [63:0] ntt_command,
    input  logic [63:0] combine_command,

    input  logic         [1:0][63:0] sample_commands,
    input  logic         [1:0]       gauss_push,
    output logic         [1:0]       gauss_room,
    output logic         [1:0]       gauss_done,
    input  logic         [1:0]       gauss_valid,
    output logic         [1:0]       gauss_ready,
    input  string_beat_t             gauss_beats    [2],

    output byte_read_t  read,
    input  byte_reply_t reply,
    output byte_write_t write,
    input  logic        granted
);
  // The combine unit works on the present attempt, and the transform on the next, so it goes last.
  localparam int READERS = 5, WRITERS = 4;

  byte_read_t reads[READERS];
  byte_reply_t replies[READERS];
  byte_write_t writes[WRITERS];
  logic [READERS-1:0] read_grants;
  logic [WRITERS-1:0] write_grants;

  port_arbiter #(
      .PORTS(READERS),
      .WIDTH($bits(byte_read_t))
  ) readers (
      .requests(reads),
      .grants  (read_grants),
      .winner  (read),
      .granted (reply.granted)
  );

  for (genvar port = 0; port < READERS; port++) begin : g_reader
    assign replies[port] = {read_grants[port], reply.data};
  end

  port_arbiter #(
      .PORTS(WRITERS),
      .WIDTH($bits(byte_write_t))
  ) writers (
      .requests(writes),
      .grants  (write_grants),
      .winner  (write),
      .granted
  );

  gauss_unit gauss (
      .commands(sample_commands),
      .push    (gauss_push),
      .room    (gauss_room),
      .done    (gauss_done),
      .in_valid(gauss_valid),
      .in_ready(gauss_ready),
      .in_beats(gauss_beats),
      .writes  ({writes[1], writes[0]}),
      .grants  (write_grants[1:0]),
      .*
  );

  combine_unit combiner (
      .command_valid(unit_valid[1]),
      .command_ready(unit_ready[1]),
      .command      (combine_command),
      .done         (unit_done[1]),
      .reads        ({reads[2], reads[1], reads[0]}),
      .replies      ({replies[2], replies[1], replies[0]}),
      .write        (writes[2]),
      .granted      (write_grants[2]),
      .*
  );

  ntt512_unit ntt (
      .command_valid(unit_valid[0]),
      .command_ready(unit_ready[0]),
      .command      (ntt_command),
      .done         (unit_done[0]),
      .reads        ({reads[4], reads[3]}),
      .replies      ({replies[4], replies[3]}),
      .write        (writes[3]),
      .granted      (write_grants[3]),
      .*
  );
endmodule
