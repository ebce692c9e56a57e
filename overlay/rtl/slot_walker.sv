// Asks the polynomial RAM for each word of a slot in turn.
module slot_walker
  import memory_pkg::*;
(
    input logic clk,
    input logic rst,

    // With neither flag, words come in the order of their places, as the forward NTT wants them.
    input  logic  push,
    output logic  room,
    input  slot_t slot,
    input  logic  natural,
    input  logic  for_inverse,  // see input_layout() in hls/ntt/schedule.hpp

    input  logic       allowed,  // to ask in the next cycle
    output poly_read_t read,
    input  logic       granted
);
  typedef struct packed {
    slot_t slot;
    logic  natural;
    logic  for_inverse;
  } order_t;

  logic ordered, walking, asking, last;
  order_t next, current;
  step_t step, place, next_place;  // `step` is one ahead

  wire vacant = !walking || (granted && last);

  order_slot #(
      .WIDTH($bits(order_t))
  ) orders (
      .in_data  ({slot, natural, for_inverse}),
      .out_valid(ordered),
      .out_ready(vacant),
      .out_data (next),
      .*
  );

  always_comb begin
    next_place = current.natural ? place_of(step) : step;
    if (current.for_inverse) begin
      for (int i = LANE_BITS; i < STEP_BITS; i++) next_place[i] = step[STEP_BITS-1+LANE_BITS-i];
    end
  end

  assign read = '{valid: asking, address: {current.slot, place}};

  always_ff @(posedge clk) begin
    if (vacant) {walking, current} <= {ordered, next};
    asking <= allowed && (ordered || !vacant);
    if (granted) {step, place, last} <= {step + 1'b1, next_place, &step};
    if (rst) {walking, asking, step, place, last} <= {2'b00, step_t'(1), step_t'(0), 1'b0};
  end
endmodule
