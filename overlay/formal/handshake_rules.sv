// AXI's rule for every channel: what is offered stays offered, unchanged, until it is taken.
// It is asserted where the design drives the channel, and assumed where its partner does.
module handshake_rules #(
    parameter int WIDTH   = 1,
    parameter bit ASSUMED = 0
) (
    input logic             clk,
    input logic             rst,
    input logic             valid,
    input logic             ready,
    input logic [WIDTH-1:0] payload
);
  logic stalled, after_reset, obeyed;
  logic [WIDTH-1:0] offered;

  always_ff @(posedge clk) begin
    stalled <= !rst && valid && !ready;
    after_reset <= rst;
    offered <= payload;
  end

  assign obeyed = after_reset ? !valid : !stalled || (valid && payload == offered);

  always_comb begin
    if (!rst && ASSUMED) assume (obeyed);
    if (!rst && !ASSUMED) assert (obeyed);
  end
endmodule
