// One unit's own copies of the two signals that reach them all.
module unit_reset (
    input logic clk,
    input logic halt,
    input logic scrub,

    output logic rst,  // of control. It outlasts a wipe, which leaves pointers anywhere
    output logic wipe
);
  (* keep *) logic resetting, wiping;
  assign {rst, wipe} = {resetting, wiping};

  always_ff @(posedge clk) begin
    resetting <= halt || scrub || wiping;
    wiping <= scrub;
  end
endmodule
