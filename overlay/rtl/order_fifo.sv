// Holds what a unit's parts still have to do. It never sees data, so it needs no scrub.
module order_fifo #(
    parameter int WIDTH = 1
) (
    input logic clk,
    input logic rst,

    input  logic             push,
    output logic             room,
    input  logic [WIDTH-1:0] in_data,

    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  // The NTT has five polynomials under way.
  fifo #(
      .WIDTH(WIDTH),
      .DEPTH(8)
  ) orders (
      .scrub   (1'b0),
      .in_valid(push),
      .in_ready(room),
      .*
  );
endmodule
