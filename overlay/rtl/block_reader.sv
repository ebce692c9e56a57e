// Streams blocks of the byte RAM in the orders that hls/ntt/ntt512.hpp asks for.
module block_reader
  import memory_pkg::*;
#(
    parameter  bit PAIRS = 1'b0,  // half a word at a time
    localparam int WIDTH = PAIRS ? 32 : 64
) (
    input logic clk,
    input logic rst,
    input logic wipe,

    input  logic       push,
    output logic       room,
    input  logic [4:0] block,
    input  logic       for_inverse,

    output byte_read_t  read,
    input  byte_reply_t reply,

    output logic             out_valid,
    input  logic             out_ready,
    output logic [WIDTH-1:0] out_data
);
  localparam int STEP_WIDTH = PAIRS ? 8 : 7;

  logic ordered, reading, asking, allowed, last, in_inverse_order;
  logic [BYTE_READ_CYCLES-1:0] second_half;
  logic [5:0] order;
  logic [4:0] current;
  logic [STEP_WIDTH-1:0] step, place;

  wire vacant = !reading || (reply.granted && last);

  order_slot #(
      .WIDTH(6)
  ) orders (
      .in_data  ({block, for_inverse}),
      .out_valid(ordered),
      .out_ready(vacant),
      .out_data (order),
      .*
  );

  always_comb begin
    for (int i = 0; i < STEP_WIDTH; i++) place[i] = step[STEP_WIDTH-1-i];
    if (PAIRS && in_inverse_order) place = {step[0], step[STEP_WIDTH-1:1]};
  end

  assign read = '{valid: asking, address: {current, place[STEP_WIDTH-1-:7]}};

  always_ff @(posedge clk) begin
    second_half <= {second_half[BYTE_READ_CYCLES-2:0], PAIRS && place[0]};
    asking <= allowed && (ordered || !vacant);
    if (vacant) {reading, current, in_inverse_order} <= {ordered, order};
    if (reply.granted) {step, last} <= {step + 1'b1, step == ~STEP_WIDTH'(1)};
    if (rst) {reading, asking, step, last} <= '0;
  end

  read_buffer #(
      .WIDTH (WIDTH),
      .CYCLES(BYTE_READ_CYCLES)
  ) buffer (
      .room   (allowed),
      .granted(reply.granted),
      .data   (second_half[BYTE_READ_CYCLES-1] ? reply.data[63-:WIDTH] : reply.data[WIDTH-1:0]),
      .*
  );
endmodule
