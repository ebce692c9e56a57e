// A FIFO for data; or plain wires, where a stream can do without one and the LUTs are better saved.
module optional_fifo #(
    parameter int WIDTH   = 1,
    parameter bit PRESENT = 1'b1
) (
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic             in_valid,
    output logic             in_ready,
    input  logic [WIDTH-1:0] in_data,

    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  if (PRESENT) begin : g_present
    fifo #(
        .WIDTH(WIDTH),
        .DEPTH(memory_pkg::DATA_FIFO_DEPTH)
    ) words (
        .*
    );
  end else begin : g_absent
    wire unused_controls = ^{clk, rst, scrub};
    assign {out_valid, out_data, in_ready} = {in_valid, in_data, out_ready};
  end
endmodule
