// Turns granted RAM reads into a stream, and allows a read only when its word will find room.
module read_buffer #(
    parameter int WIDTH = 1
) (
    input logic clk,
    input logic rst,
    input logic scrub,

    output logic             room,
    input  logic             granted,
    input  logic [WIDTH-1:0] data,     // the cycle after

    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  localparam int DEPTH = memory_pkg::DATA_FIFO_DEPTH;

  logic arriving, unused_ready;
  logic [$clog2(DEPTH):0] claimed;

  assign room = !claimed[$clog2(DEPTH)];

  always_ff @(posedge clk) begin
    arriving <= granted;
    if (granted != (out_valid && out_ready)) claimed <= granted ? claimed + 1'b1 : claimed - 1'b1;
    if (rst) begin
      arriving <= 1'b0;
      claimed  <= '0;
    end
  end

  fifo #(
      .WIDTH(WIDTH),
      .DEPTH(DEPTH)
  ) words (
      .in_valid(arriving),
      .in_ready(unused_ready),
      .in_data (data),
      .*
  );
endmodule
