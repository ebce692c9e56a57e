// Zeroes the first rows of both RAMs, then flushes zeros through every FIFO.
module wiper
  import memory_pkg::*;
(
    input logic clk,
    input logic rst,

    // Held until `done`, once nothing but stores is running.
    input  logic                  wanted,
    input  logic                  stores_idle,
    input  zqsig_pkg::wipe_cmd_t  extent,
    output logic                  done,

    output logic                     wipe_polys,
    output logic [POLY_ROW_BITS-1:0] poly_row,
    output logic                     wipe_bytes,
    output logic [BYTE_ROW_BITS-1:0] byte_row,
    output logic                     scrub
);
  // Reset takes a cycle to empty the kernels, and the RAMs two to show zeros.
  localparam int SCRUB_CYCLES = DATA_FIFO_DEPTH + 4;

  logic polys_done, bytes_done;
  logic [$clog2(SCRUB_CYCLES)-1:0] scrubbed;

  wire unused_extent = ^extent;
  wire last_poly_row = poly_row == {extent.slot_groups, {(POLY_ROW_BITS - 5) {1'b1}}};
  wire last_byte_row = byte_row == {extent.pages, {(BYTE_ROW_BITS - 7) {1'b1}}};

  always_ff @(posedge clk) begin
    if (wipe_polys) poly_row <= poly_row + 1'b1;
    if (wipe_polys && last_poly_row) polys_done <= 1'b1;
    wipe_polys <= !polys_done && !(wipe_polys && last_poly_row);

    if (wipe_bytes) byte_row <= byte_row + 1'b1;
    if (wipe_bytes && last_byte_row) bytes_done <= 1'b1;
    wipe_bytes <= stores_idle && !bytes_done && !(wipe_bytes && last_byte_row);

    if (scrub) scrubbed <= scrubbed + 1'b1;
    if (scrubbed == $bits(scrubbed)'(SCRUB_CYCLES - 1)) done <= 1'b1;
    scrub <= polys_done && bytes_done && !done;

    if (rst || !wanted) begin
      {wipe_polys, poly_row, polys_done, wipe_bytes, byte_row, bytes_done} <= '0;
      {scrub, scrubbed, done} <= '0;
    end
  end
endmodule
