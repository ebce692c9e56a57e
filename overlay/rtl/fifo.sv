// A first-word-fall-through FIFO in LUT RAM. Its flags are registers, so it cuts the
// combinational ready path of a kernel.
module fifo #(
    parameter int WIDTH = 1,
    parameter int DEPTH = 4   // a power of two
) (
    input logic clk,
    input logic rst,
    // Held with rst for DEPTH cycles, it overwrites every entry with in_data.
    input logic scrub,

    input  logic             in_valid,
    output logic             in_ready,
    input  logic [WIDTH-1:0] in_data,

    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  localparam int INDEX_BITS = $clog2(DEPTH);

  (* ram_style = "distributed" *) logic [WIDTH-1:0] entries[DEPTH];
  logic [INDEX_BITS-1:0] head, tail;

  wire push = in_valid && in_ready;
  wire pop = out_valid && out_ready;
  wire [INDEX_BITS-1:0] next_head = head + 1'b1;
  wire [INDEX_BITS-1:0] next_tail = tail + 1'b1;

  assign out_data = entries[head];

  always_ff @(posedge clk) begin
    if (push || scrub) entries[tail] <= in_data;

    if (push) tail <= next_tail;
    if (pop) head <= next_head;
    if (push != pop) begin
      out_valid <= push || next_head != tail;
      in_ready  <= pop || next_tail != head;
    end

    if (rst) begin
      head <= scrub ? next_tail : '0;
      tail <= scrub ? next_tail : '0;
      out_valid <= 1'b0;
      in_ready <= 1'b1;
    end
  end
endmodule
