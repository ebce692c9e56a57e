// Holds what the far end of a unit still has to do. It never sees data, so it needs no wipe.
module order_fifo #(
    parameter int WIDTH = 1,
    parameter int DEPTH = 4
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
  fifo #(
      .WIDTH(WIDTH),
      .DEPTH(DEPTH)
  ) orders (
      .wipe (1'b0),
      .delay(8'd0),
      .*
  );
endmodule
