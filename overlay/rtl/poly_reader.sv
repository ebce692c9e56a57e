// Streams whole slots out of the polynomial RAM.
module poly_reader
  import memory_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic scrub,

    // With neither flag, words come in the order of their places, as the forward NTT wants them.
    input  logic  push,
    output logic  room,
    input  slot_t slot,
    input  logic  natural,
    input  logic  for_inverse,  // see input_layout() in hls/ntt/schedule.hpp

    output poly_read_t  read,
    input  poly_reply_t reply,

    output logic  out_valid,
    input  logic  out_ready,
    output word_t out_data
);
  logic ordered, buffer_room, in_natural_order, in_inverse_order;
  slot_t current;
  step_t step, place;

  order_fifo #(
      .WIDTH($bits(slot_t) + 2)
  ) orders (
      .in_data  ({slot, natural, for_inverse}),
      .out_valid(ordered),
      .out_ready(reply.granted && &step),
      .out_data ({current, in_natural_order, in_inverse_order}),
      .*
  );

  always_comb begin
    place = in_natural_order ? place_of(step) : step;
    if (in_inverse_order) begin
      for (int i = LANE_BITS; i < STEP_BITS; i++) place[i] = step[STEP_BITS-1+LANE_BITS-i];
    end
  end

  assign read = '{valid: ordered && buffer_room, address: {current, place}};

  always_ff @(posedge clk) begin
    if (reply.granted) step <= step + 1'b1;
    if (rst) step <= '0;
  end

  read_buffer #(
      .WIDTH(WORD_BITS)
  ) buffer (
      .room   (buffer_room),
      .granted(reply.granted),
      .data   (reply.data),
      .*
  );
endmodule
