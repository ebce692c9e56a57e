// A first-word-fall-through FIFO in LUT RAM, whose flags are registers. `room` is a credit: it
// falls early enough for a producer that cannot stop.
module fifo #(
    parameter int WIDTH = 1,
    parameter int DEPTH = 16,  // a power of two
    parameter int LATE = 0  // this many low bits of a word come out in the cycle after it is taken
) (
    input logic clk,
    input logic rst,
    // Held with rst for DEPTH cycles, it overwrites every entry with in_data.
    input logic wipe,

    output logic                           room,
    input  memory_pkg::delay_t             delay,    // a constant
    input  logic                           push,
    input  logic               [WIDTH-1:0] in_data,

    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  localparam int INDEX_BITS = $clog2(DEPTH);

  logic [INDEX_BITS-1:0] head, tail;
  logic [INDEX_BITS:0] count;
  wire pop = out_valid && out_ready;

  tally #(
      .BITS(INDEX_BITS + 1)
  ) held (
      .up  (push),
      .down(pop),
      .any (out_valid),
      .*
  );

  (* ram_style = "distributed" *) logic [WIDTH-1:LATE] entries[DEPTH];
  assign out_data[WIDTH-1:LATE] = entries[head];

  always_ff @(posedge clk) begin
    if (push || wipe) entries[tail] <= in_data[WIDTH-1:LATE];
    if (push || wipe) tail <= tail + 1'b1;
    if (pop) head <= head + 1'b1;
    // The count lacks this cycle's word, and the next cycle's will not have seen this.
    room <= 8'(count) <= 8'(DEPTH - 2) - delay;
    if (rst) head <= '0;
    if (rst && !wipe) tail <= '0;
  end

  if (LATE > 0) begin : g_late
    (* ram_style = "distributed" *) logic [LATE-1:0] late_entries[DEPTH];
    logic [INDEX_BITS-1:0] late_head;
    assign out_data[LATE-1:0] = late_entries[late_head];

    always_ff @(posedge clk) begin
      if (push || wipe) late_entries[tail] <= in_data[LATE-1:0];
      late_head <= head;
    end
  end
endmodule
