// Streams blocks of the byte RAM in the orders that hls/ntt/ntt512.hpp asks for.
module block_reader
  import memory_pkg::*;
#(
    parameter  bit PAIRS = 1'b0,  // half a word at a time
    localparam int WIDTH = PAIRS ? 32 : 64
) (
    input logic clk,
    input logic rst,
    input logic scrub,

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

  logic ordered, buffer_room, in_inverse_order, second_half;
  logic [4:0] current;
  logic [STEP_WIDTH-1:0] step, place;

  order_fifo #(
      .WIDTH(6)
  ) orders (
      .in_data  ({block, for_inverse}),
      .out_valid(ordered),
      .out_ready(reply.granted && &step),
      .out_data ({current, in_inverse_order}),
      .*
  );

  always_comb begin
    for (int i = 0; i < STEP_WIDTH; i++) place[i] = step[STEP_WIDTH-1-i];
    if (PAIRS && in_inverse_order) place = {step[0], step[STEP_WIDTH-1:1]};
  end

  assign read = '{valid: ordered && buffer_room, address: {current, place[STEP_WIDTH-1-:7]}};

  always_ff @(posedge clk) begin
    second_half <= PAIRS && place[0];
    if (reply.granted) step <= step + 1'b1;
    if (rst) step <= '0;
  end

  read_buffer #(
      .WIDTH(WIDTH)
  ) buffer (
      .room   (buffer_room),
      .granted(reply.granted),
      .data   (second_half ? reply.data[63-:WIDTH] : reply.data[WIDTH-1:0]),
      .*
  );
endmodule
