// Zeroes the first rows of both RAMs, and meanwhile has the units overwrite all that they hold.
//
// A unit does so by running with its control in reset, so that nothing but zeros from the RAMs and
// constants can enter it. No reset of data is relied on: synthesis may turn one into a mask.
module wiper
  import memory_pkg::*;
(
    input logic clk,
    input logic restart,

    // Held until `done`, once nothing but stores is running.
    input  logic                 wanted,
    input  logic                 everything,
    input  zqsig_pkg::wipe_cmd_t extent,
    input  logic                 stores_idle,
    input  logic                 halt,
    input  logic                 ntt512_busy,
    output logic                 done,

    output logic                     wipe_polys,
    output logic [POLY_ROW_BITS-1:0] poly_row,
    output logic                     wipe_bytes,
    output logic [BYTE_ROW_BITS-1:0] byte_row,
    output logic                     scrub,
    output logic                     scrub_store
);
  // The longest way from a RAM through a unit, which is the NTT's; and from the byte RAM, which
  // stores keep in use, through the FIFOs that read it.
  localparam int UNIT_CYCLES = 2 ** STEP_BITS + 80, STORE_CYCLES = 32;
  // ntt512 is longer still, but takes in zeros whenever it is idle. So it is clean once it has
  // finished, or this long after it was cut off.
  localparam int DRAIN_CYCLES = 400;
  localparam int GROUP_ROW_BITS = POLY_ROW_BITS - SLOT_BITS + 3;
  localparam int PAGE_ROW_BITS = BYTE_ROW_BITS - BYTE_ADDRESS_BITS + PAGE_BITS;

  logic running, draining, polys_done, bytes_done, flushed;
  logic [$clog2(UNIT_CYCLES+1)-1:0] left;
  logic [$clog2(DRAIN_CYCLES+1)-1:0] drain_left;
  logic [POLY_ROW_BITS-1:0] last_poly_row;
  logic [BYTE_ROW_BITS-1:0] last_byte_row;

  wire unused_extent = ^extent;
  wire polys_end = wipe_polys && poly_row == last_poly_row;
  wire bytes_end = wipe_bytes && byte_row == last_byte_row;
  wire all_slots = everything || 32'(extent.slot_groups) >= zqsig_config_pkg::SLOTS / 8;
  wire all_pages = everything || 32'(extent.pages) >= zqsig_config_pkg::PAGES;

  always_ff @(posedge clk) begin
    last_poly_row <= all_slots ? '1 : POLY_ROW_BITS'({extent.slot_groups, {GROUP_ROW_BITS{1'b1}}});
    last_byte_row <= all_pages ? '1 : BYTE_ROW_BITS'({extent.pages, {PAGE_ROW_BITS{1'b1}}});

    if (draining) {draining, drain_left} <= {drain_left != 0, drain_left - 1'b1};
    if (halt && ntt512_busy) {draining, drain_left} <= {1'b1, $bits(drain_left)'(DRAIN_CYCLES)};
    if (everything) {draining, drain_left} <= '0;
    running <= wanted && !restart && !draining;

    if (wipe_polys) poly_row <= poly_row + 1'b1;
    if (polys_end) polys_done <= 1'b1;
    wipe_polys <= !polys_done && !polys_end;

    if (wipe_bytes) byte_row <= byte_row + 1'b1;
    if (bytes_end) bytes_done <= 1'b1;
    wipe_bytes <= stores_idle && !bytes_done && !bytes_end;

    if (scrub_store || left != $bits(left)'(STORE_CYCLES)) left <= left - 1'b1;
    if (left == 0) flushed <= 1'b1;
    done <= polys_done && bytes_done && flushed;
    scrub <= !done;
    scrub_store <= stores_idle && !done;

    if (!running) begin
      {wipe_polys, poly_row, polys_done, wipe_bytes, byte_row, bytes_done} <= '0;
      {scrub, scrub_store, flushed} <= '0;
      left <= $bits(left)'(UNIT_CYCLES);
    end
    if (!running || !wanted || restart) done <= 1'b0;
  end
endmodule
