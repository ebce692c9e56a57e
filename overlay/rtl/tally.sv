// Counts what is under way. Both outputs are registers.
module tally #(
    parameter int BITS = 4
) (
    input logic clk,
    input logic rst,

    input  logic            up,
    input  logic            down,
    output logic [BITS-1:0] count,
    output logic            any
);
  always_ff @(posedge clk) begin
    if (up != down) count <= count + {{(BITS - 1) {!up}}, 1'b1};
    any <= up || (any && !(down && count == 1));
    if (rst) {count, any} <= '0;
  end
endmodule
