// Holds the next thing that a part of a unit has to do.
module order_slot #(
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
  assign room = !out_valid;

  always_ff @(posedge clk) begin
    if (push) out_data <= in_data;
    out_valid <= !rst && (push || (out_valid && !out_ready));
  end
endmodule
