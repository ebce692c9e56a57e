// A block RAM with a register before it and behind it: a word is read in three cycles.
module block_ram #(
    parameter int WIDTH = 1,
    parameter int ROW_BITS = 1
) (
    input logic clk,

    input logic                write,
    input logic [ROW_BITS-1:0] write_row,  // the write port comes from registers
    input logic [   WIDTH-1:0] write_data,

    input  logic [ROW_BITS-1:0] read_row,
    output logic [   WIDTH-1:0] read_data
);
  // A shallow RAM's last few bits would take half a block RAM for themselves.
  localparam int ODD = ROW_BITS <= 9 && WIDTH > 36 && WIDTH % 36 <= 4 ? WIDTH % 36 : 0;

  // The scoreboard keeps a word from being used in the cycle in which it is written.
  (* ram_style = "block", no_rw_check *) logic [WIDTH-1:ODD] rows[2**ROW_BITS];
  logic [ROW_BITS-1:0] row;
  logic [WIDTH-1:0] word;

  always_ff @(posedge clk) begin
    if (write) rows[write_row] <= write_data[WIDTH-1:ODD];
    row <= read_row;
    word[WIDTH-1:ODD] <= rows[row];
    read_data <= word;
  end

  if (ODD > 0) begin : g_odd
    (* ram_style = "distributed" *) logic [ODD-1:0] odd_bits[2**ROW_BITS];

    always_ff @(posedge clk) begin
      if (write) odd_bits[write_row] <= write_data[ODD-1:0];
      word[ODD-1:0] <= odd_bits[row];
    end
  end
endmodule
