// The units, around the two RAMs that they share.
module datapath
  import memory_pkg::*;
  import sequencer_pkg::*;
  import zqsig_pkg::*;
(
    input logic clk,
    input logic halt,
    input logic scrub,
    input logic scrub_store,

    input  logic [UNITS-1:0] unit_push,
    output logic [UNITS-1:0] unit_room,
    input  logic [     63:0] unit_command[UNITS],
    output logic [UNITS-1:0] unit_done,
    output logic             starving,

    output logic    report_valid,
    input  logic    report_ready,
    output report_t report,
    output logic    verdict_valid,  // the round unit still holds a report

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
  // The combine unit works on BLISS's present attempt, and ntt512 on the next, so that goes last.
  localparam int NTT_READ = 0, MAC_READ = 1, ROUND_READ = 3, POLY_READERS = 5;
  localparam int NTT_WRITE = 0, MAC_WRITE = 1, SAMPLE_WRITE = 2;
  localparam int UNPACK_WRITE = SAMPLE_WRITE + (SAMPLERS > 0 ? SAMPLERS : 1);
  localparam int HASH_READ = SAMPLERS, UNPACK_READ = SAMPLERS + 1, STORE_READ = SAMPLERS + 2;
  localparam int COMBINE_READ = SAMPLERS + 3, BYTE_READERS = COMBINE_READ + 5 * RING512;
  localparam int HASH_WRITE = 0, LOAD_WRITE = 1, ROUND_WRITE = 2, GAUSS_WRITE = 3;
  localparam int BYTE_WRITERS = GAUSS_WRITE + 4 * RING512;

  poly_read_t poly_reads[POLY_READERS];
  poly_reply_t poly_replies[POLY_READERS];
  poly_write_t poly_writes[UNPACK_WRITE+1], hash_sample;
  logic [UNPACK_WRITE:0] poly_grants;
  byte_read_t byte_reads[BYTE_READERS];
  byte_reply_t byte_replies[BYTE_READERS];
  byte_write_t byte_writes[BYTE_WRITERS];
  logic [BYTE_WRITERS-1:0] byte_grants;

  logic [3:0] starved;
  logic [1:0] gauss_push, gauss_room, gauss_done, gauss_valid, gauss_ready;
  string_beat_t gauss_beats[2];
  logic notice_valid;
  logic [7:0] notice_tag;
  report_t verdict;

  always_ff @(posedge clk) begin
    starving <= starved != '0 && !halt;
    report_valid <= !halt && (report_valid ? !report_ready : verdict_valid || notice_valid);
    if (!report_valid) report <= verdict_valid ? verdict : '{tag: notice_tag, default: '0};
  end

  poly_ram #(
      .READERS (POLY_READERS),
      .DECODERS(UNPACK_WRITE - MAC_WRITE)
  ) poly_ram (
      .clk,
      .reads       (poly_reads),
      .replies     (poly_replies),
      .writes      (poly_writes),
      .write_grants(poly_grants),
      .wipe        (wipe_polys),
      .wipe_row    (poly_row)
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
    .push(unit_push[unit]), .room(unit_room[unit]), .command(unit_command[unit]), \
    .done(unit_done[unit])

  load_unit load (
      `COMMANDS_OF(UNIT_LOAD),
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
      .scrub         (scrub_store),
      .written       (store_done),
      .notice_ready  (!report_valid && !verdict_valid),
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
      .read          (byte_reads[HASH_READ]),
      .reply         (byte_replies[HASH_READ]),
      .write         (byte_writes[HASH_WRITE]),
      .granted       (byte_grants[HASH_WRITE]),
      .starved       (starved[2]),
      .sample_write  (hash_sample),
      .sample_granted(poly_grants[SAMPLE_WRITE]),
      .*
  );

  if (SAMPLERS == 0) begin : g_hash_samples
    assign poly_writes[SAMPLE_WRITE] = hash_sample;
  end else begin : g_hash_alone
    wire unused_sample = ^hash_sample;
  end

  for (genvar i = 0; i < 2; i++) begin : g_sampler
    localparam int UNIT = int'(UNIT_SAMPLE0) + i;
    if (i < SAMPLERS) begin : g_present
      sample_unit #(
          .HAS_BALL(i == 0)
      ) sample (
          `COMMANDS_OF(UNIT),
          .starved    (starved[i]),
          .read       (byte_reads[i]),
          .reply      (byte_replies[i]),
          .write      (poly_writes[SAMPLE_WRITE+i]),
          .granted    (poly_grants[SAMPLE_WRITE+i]),
          .gauss_push (gauss_push[i]),
          .gauss_room (gauss_room[i]),
          .gauss_done (gauss_done[i]),
          .gauss_valid(gauss_valid[i]),
          .gauss_ready(gauss_ready[i]),
          .string_beat(gauss_beats[i]),
          .*
      );
    end else begin : g_absent
      wire unused_command = ^{unit_push[UNIT], unit_command[UNIT], gauss_room[i]};
      wire unused_gauss = gauss_done[i] ^ gauss_ready[i];
      assign {unit_room[UNIT], unit_done[UNIT], starved[i], gauss_push[i], gauss_valid[i]} = '0;
      assign gauss_beats[i] = '0;
    end
  end

  unpack_unit unpack (
      `COMMANDS_OF(UNIT_UNPACK),
      .starved(starved[3]),
      .read   (byte_reads[UNPACK_READ]),
      .reply  (byte_replies[UNPACK_READ]),
      .write  (poly_writes[UNPACK_WRITE]),
      .granted(poly_grants[UNPACK_WRITE]),
      .*
  );

  wire unused_grant = poly_grants[NTT_WRITE];

  ntt_unit ntt (
      `COMMANDS_OF(UNIT_NTT),
      .read (poly_reads[NTT_READ]),
      .reply(poly_replies[NTT_READ]),
      .write(poly_writes[NTT_WRITE]),
      .*
  );

  mac_unit mac (
      `COMMANDS_OF(UNIT_MAC),
      .reads  (poly_reads[MAC_READ:MAC_READ+1]),
      .replies(poly_replies[MAC_READ:MAC_READ+1]),
      .write  (poly_writes[MAC_WRITE]),
      .granted(poly_grants[MAC_WRITE]),
      .*
  );

  round_unit round (
      `COMMANDS_OF(UNIT_ROUND),
      .reads       (poly_reads[ROUND_READ:ROUND_READ+1]),
      .replies     (poly_replies[ROUND_READ:ROUND_READ+1]),
      .write       (byte_writes[ROUND_WRITE]),
      .granted     (byte_grants[ROUND_WRITE]),
      .report_valid(verdict_valid),
      .report_ready(!report_valid),
      .report      (verdict),
      .*
  );

  if (RING512 != 0) begin : g_ring512
    localparam int NTT512_READ = COMBINE_READ + 3;
    localparam int COMBINE_WRITE = GAUSS_WRITE + 2, NTT512_WRITE = GAUSS_WRITE + 3;

    gauss_unit gauss (
        .commands({unit_command[UNIT_SAMPLE1], unit_command[UNIT_SAMPLE0]}),
        .push    (gauss_push),
        .room    (gauss_room),
        .done    (gauss_done),
        .in_valid(gauss_valid),
        .in_ready(gauss_ready),
        .in_beats(gauss_beats),
        .writes  (byte_writes[GAUSS_WRITE:GAUSS_WRITE+1]),
        .grants  (byte_grants[GAUSS_WRITE+:2]),
        .*
    );

    combine_unit combiner (
        `COMMANDS_OF(UNIT_COMBINE),
        .reads  (byte_reads[COMBINE_READ:COMBINE_READ+2]),
        .replies(byte_replies[COMBINE_READ:COMBINE_READ+2]),
        .write  (byte_writes[COMBINE_WRITE]),
        .granted(byte_grants[COMBINE_WRITE]),
        .*
    );

    ntt512_unit ntt512 (
        `COMMANDS_OF(UNIT_NTT512),
        .reads  (byte_reads[NTT512_READ:NTT512_READ+1]),
        .replies(byte_replies[NTT512_READ:NTT512_READ+1]),
        .write  (byte_writes[NTT512_WRITE]),
        .granted(byte_grants[NTT512_WRITE]),
        .*
    );
  end else begin : g_no_ring512
    wire unused_ports = ^{unit_push[UNIT_COMBINE:UNIT_NTT512], gauss_push, gauss_valid,
                          gauss_beats[0], gauss_beats[1]};
    assign unit_room[UNIT_COMBINE:UNIT_NTT512] = '0;
    assign unit_done[UNIT_COMBINE:UNIT_NTT512] = '0;
    assign {gauss_room, gauss_done, gauss_ready} = 6'b110000;
  end

  `undef COMMANDS_OF
endmodule
