// The units, around the two RAMs that they share.
module datapath
  import memory_pkg::*;
  import sequencer_pkg::*;
  import zqsig_pkg::*;
(
    input logic clk,
    input logic rst,    // also on a cancel, and during a scrub
    input logic scrub,

    input  logic [UNITS-1:0] unit_valid,
    output logic [UNITS-1:0] unit_ready,
    input  logic [     63:0] unit_command[UNITS],
    output logic [UNITS-1:0] unit_done,
    output logic             starving,

    output logic    report_valid,
    input  logic    report_ready,
    output report_t report,

    output logic                load_request_valid,
    input  logic                load_request_ready,
    output logic         [15:0] load_offset,
    output logic         [11:0] load_words,
    input  logic                load_valid,
    output logic                load_ready,
    input  string_beat_t        load_beat,

    output logic        store_request_valid,
    input  logic        store_request_ready,
    output logic [15:0] store_offset,
    output logic [11:0] store_words,
    output logic        store_valid,
    input  logic        store_ready,
    output logic [63:0] store_bytes,
    input  logic        store_done,

    input logic                     wipe_polys,
    input logic [POLY_ROW_BITS-1:0] poly_row,
    input logic                     wipe_bytes,
    input logic [BYTE_ROW_BITS-1:0] byte_row
);
  localparam int SAMPLERS = zqsig_config_pkg::SAMPLERS, RING512 = zqsig_config_pkg::RING512;

  // Ports in falling priority. The samplers come first among the byte readers and the decoders.
  localparam int NTT_READ = 0, MAC_READ = 1, ROUND_READ = 3, POLY_READERS = 5;
  localparam int UNPACK_WRITE = SAMPLERS, DECODERS = SAMPLERS + 1;
  localparam int HASH_READ = SAMPLERS, UNPACK_READ = SAMPLERS + 1, STORE_READ = SAMPLERS + 2;
  localparam int RING512_READ = SAMPLERS + 3, BYTE_READERS = RING512_READ + RING512;
  localparam int HASH_WRITE = 0, LOAD_WRITE = 1, ROUND_WRITE = 2, RING512_WRITE = 3;
  localparam int BYTE_WRITERS = RING512_WRITE + RING512;

  poly_read_t poly_reads[POLY_READERS], mac_reads[2], round_reads[2];
  poly_reply_t poly_replies[POLY_READERS], mac_replies[2], round_replies[2];
  poly_write_t ntt_write, mac_write, decoder_writes[DECODERS];
  logic mac_granted;
  logic [DECODERS-1:0] decoder_grants, starved;
  byte_read_t byte_reads[BYTE_READERS];
  byte_reply_t byte_replies[BYTE_READERS];
  byte_write_t byte_writes[BYTE_WRITERS];
  logic [BYTE_WRITERS-1:0] byte_grants;

  logic [1:0] gauss_push, gauss_room, gauss_done, gauss_valid, gauss_ready;
  string_beat_t gauss_beats[2];
  logic notice_valid, verdict_valid;
  logic [7:0] notice_tag;
  report_t verdict;

  assign report_valid = verdict_valid || notice_valid;
  assign report = notice_valid ? '{tag: notice_tag, default: '0} : verdict;
  assign starving = starved != '0 && !rst;

  for (genvar i = 0; i < 2; i++) begin : g_operand
    assign poly_reads[MAC_READ+i] = mac_reads[i];
    assign poly_reads[ROUND_READ+i] = round_reads[i];
    assign mac_replies[i] = poly_replies[MAC_READ+i];
    assign round_replies[i] = poly_replies[ROUND_READ+i];
  end

  poly_ram #(
      .READERS (POLY_READERS),
      .DECODERS(DECODERS),
      .OWN_COPY(zqsig_config_pkg::COPIES > 1 ? POLY_READERS'(3 << MAC_READ) : '0)
  ) poly_ram (
      .reads   (poly_reads),
      .replies (poly_replies),
      .wipe    (wipe_polys),
      .wipe_row(poly_row),
      .*
  );

  byte_ram #(
      .READERS(BYTE_READERS),
      .WRITERS(BYTE_WRITERS)
  ) byte_ram (
      .clk,
      .reads       (byte_reads),
      .replies     (byte_replies),
      .writes      (byte_writes),
      .write_grants(byte_grants),
      .wipe        (wipe_bytes),
      .wipe_row    (byte_row)
  );

  `define COMMANDS_OF(unit) \
    .command_valid(unit_valid[unit]), .command_ready(unit_ready[unit]), .command(unit_command[unit])

  load_unit load (
      `COMMANDS_OF(UNIT_LOAD),
      .done          (unit_done[UNIT_LOAD]),
      .request_valid (load_request_valid),
      .request_ready (load_request_ready),
      .request_offset(load_offset),
      .request_words (load_words),
      .in_valid      (load_valid),
      .in_ready      (load_ready),
      .in_beat       (load_beat),
      .write         (byte_writes[LOAD_WRITE]),
      .granted       (byte_grants[LOAD_WRITE]),
      .*
  );

  store_unit store (
      `COMMANDS_OF(UNIT_STORE),
      .done          (unit_done[UNIT_STORE]),
      .written       (store_done),
      .notice_ready  (report_ready),
      .request_valid (store_request_valid),
      .request_ready (store_request_ready),
      .request_offset(store_offset),
      .request_words (store_words),
      .out_valid     (store_valid),
      .out_ready     (store_ready),
      .out_bytes     (store_bytes),
      .read          (byte_reads[STORE_READ]),
      .reply         (byte_replies[STORE_READ]),
      .*
  );

  hash_unit hash (
      `COMMANDS_OF(UNIT_HASH),
      .done   (unit_done[UNIT_HASH]),
      .read   (byte_reads[HASH_READ]),
      .reply  (byte_replies[HASH_READ]),
      .write  (byte_writes[HASH_WRITE]),
      .granted(byte_grants[HASH_WRITE]),
      .*
  );

  for (genvar i = 0; i < 2; i++) begin : g_sampler
    localparam int UNIT = int'(UNIT_SAMPLE0) + i;
    if (i < SAMPLERS) begin : g_present
      sample_unit #(
          .HAS_BALL(i == 0)
      ) sample (
          `COMMANDS_OF(UNIT),
          .done   (unit_done[UNIT]),
          .starved(starved[i]),
          .read   (byte_reads[i]),
          .reply  (byte_replies[i]),
          .write  (decoder_writes[i]),
          .granted(decoder_grants[i]),
          .gauss_push(gauss_push[i]),
          .gauss_room(gauss_room[i]),
          .gauss_done(gauss_done[i]),
          .gauss_valid(gauss_valid[i]),
          .gauss_ready(gauss_ready[i]),
          .string_beat(gauss_beats[i]),
          .*
      );
    end else begin : g_absent
      wire unused_command = ^{unit_valid[UNIT], unit_command[UNIT], gauss_room[i]};
      wire unused_gauss = gauss_done[i] ^ gauss_ready[i];
      assign {unit_ready[UNIT], unit_done[UNIT], gauss_push[i], gauss_valid[i]} = '0;
      assign gauss_beats[i] = '0;
    end
  end

  unpack_unit unpack (
      `COMMANDS_OF(UNIT_UNPACK),
      .done   (unit_done[UNIT_UNPACK]),
      .starved(starved[UNPACK_WRITE]),
      .read   (byte_reads[UNPACK_READ]),
      .reply  (byte_replies[UNPACK_READ]),
      .write  (decoder_writes[UNPACK_WRITE]),
      .granted(decoder_grants[UNPACK_WRITE]),
      .*
  );

  ntt_unit ntt (
      `COMMANDS_OF(UNIT_NTT),
      .done (unit_done[UNIT_NTT]),
      .read (poly_reads[NTT_READ]),
      .reply(poly_replies[NTT_READ]),
      .write(ntt_write),
      .*
  );

  mac_unit mac (
      `COMMANDS_OF(UNIT_MAC),
      .done   (unit_done[UNIT_MAC]),
      .reads  (mac_reads),
      .replies(mac_replies),
      .write  (mac_write),
      .granted(mac_granted),
      .*
  );

  round_unit round (
      `COMMANDS_OF(UNIT_ROUND),
      .done   (unit_done[UNIT_ROUND]),
      .reads  (round_reads),
      .replies(round_replies),
      .write  (byte_writes[ROUND_WRITE]),
      .granted(byte_grants[ROUND_WRITE]),
      .report_valid(verdict_valid),
      .report_ready(report_ready && !notice_valid),
      .report(verdict),
      .*
  );

  if (RING512 != 0) begin : g_ring512
    ring512_units units (
        .unit_valid     (unit_valid[UNIT_COMBINE:UNIT_NTT512]),
        .unit_ready     (unit_ready[UNIT_COMBINE:UNIT_NTT512]),
        .unit_done      (unit_done[UNIT_COMBINE:UNIT_NTT512]),
        .ntt_command    (unit_command[UNIT_NTT512]),
        .combine_command(unit_command[UNIT_COMBINE]),
        .sample_commands({unit_command[UNIT_SAMPLE1], unit_command[UNIT_SAMPLE0]}),
        .read           (byte_reads[RING512_READ]),
        .reply          (byte_replies[RING512_READ]),
        .write          (byte_writes[RING512_WRITE]),
        .granted        (byte_grants[RING512_WRITE]),
        .*
    );
  end else begin : g_no_ring512
    wire unused_ports = ^{unit_valid[UNIT_COMBINE:UNIT_NTT512], gauss_push, gauss_valid,
                          gauss_beats[0], gauss_beats[1]};
    assign unit_ready[UNIT_COMBINE:UNIT_NTT512] = '0;
    assign unit_done[UNIT_COMBINE:UNIT_NTT512] = '0;
    assign {gauss_room, gauss_done, gauss_ready} = 6'b110000;
  end

  `undef COMMANDS_OF
endmodule
