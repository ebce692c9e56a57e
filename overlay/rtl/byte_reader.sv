// Streams ranges of the byte RAM.
module byte_reader
  import memory_pkg::*;
#(
    parameter int COUNT_BITS = 12
) (
    input logic clk,
    input logic rst,
    input logic wipe,

    input  logic                           push,
    output logic                           room,
    input  byte_address_t                  address,
    input  logic          [COUNT_BITS-1:0] words,

    output byte_read_t  read,
    input  byte_reply_t reply,

    output logic         out_valid,
    input  logic         out_ready,
    output string_beat_t out_data
);
  logic ordered, reading, asking, allowed, last;
  logic [BYTE_READ_CYCLES-1:0] lasts;
  byte_address_t first, next;
  logic [COUNT_BITS-1:0] count, left;

  wire vacant = !reading || (reply.granted && last);

  order_slot #(
      .WIDTH($bits(byte_address_t) + COUNT_BITS)
  ) orders (
      .in_data  ({address, words}),
      .out_valid(ordered),
      .out_ready(vacant),
      .out_data ({first, count}),
      .*
  );

  assign read = '{valid: asking, address: next};

  // What is loaded does not wait for the grant, which only enables.
  wire starts = !reading || last;

  always_ff @(posedge clk) begin
    lasts  <= {lasts[BYTE_READ_CYCLES-2:0], last};
    asking <= allowed && (ordered || !vacant);
    if (vacant) reading <= ordered;
    if (!reading || reply.granted) begin
      next <= starts ? first : next + 1'b1;
      left <= starts ? count : left - 1'b1;
      last <= starts ? count == 1 : left == 2;
    end
    if (rst) {reading, asking} <= '0;
  end

  read_buffer #(
      .WIDTH ($bits(string_beat_t)),
      .CYCLES(BYTE_READ_CYCLES)
  ) buffer (
      .room   (allowed),
      .granted(reply.granted),
      .data   ({lasts[BYTE_READ_CYCLES-1], reply.data}),
      .*
  );
endmodule
