// Turns granted RAM reads into a stream. `room` says that a read may be asked for in the next cycle.
module read_buffer #(
    parameter int WIDTH  = 1,
    parameter int CYCLES = 2   // from the grant to the data
) (
    input logic clk,
    input logic rst,
    input logic wipe,

    output logic             room,
    input  logic             granted,
    input  logic [WIDTH-1:0] data,

    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  logic [CYCLES-1:0] coming;

  always_ff @(posedge clk) coming <= rst ? '0 : {coming[CYCLES-2:0], granted};

  fifo #(
      .WIDTH(WIDTH)
  ) words (
      .delay  (8'(CYCLES + 1)),
      .push   (coming[CYCLES-1]),
      .in_data(data),
      .*
  );
endmodule
