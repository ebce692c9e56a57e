// Streams ranges of the byte RAM.
module byte_reader
  import memory_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic                 push,
    output logic                 room,
    input  byte_address_t        address,
    input  logic          [11:0] words,

    output byte_read_t  read,
    input  byte_reply_t reply,

    output logic         out_valid,
    input  logic         out_ready,
    output string_beat_t out_data
);
  logic ordered, reading, buffer_room, was_last;
  byte_address_t first, next;
  logic [11:0] count, left;

  wire last = left == 1;
  wire vacant = !reading || (reply.granted && last);

  order_fifo #(
      .WIDTH($bits(byte_address_t) + 12)
  ) orders (
      .in_data  ({address, words}),
      .out_valid(ordered),
      .out_ready(vacant),
      .out_data ({first, count}),
      .*
  );

  assign read = '{valid: reading && buffer_room, address: next};

  always_ff @(posedge clk) begin
    was_last <= last;
    if (vacant) begin
      {reading, next, left} <= {ordered, first, count};
    end else if (reply.granted) begin
      next <= next + 1'b1;
      left <= left - 1'b1;
    end
    if (rst) reading <= 1'b0;
  end

  read_buffer #(
      .WIDTH($bits(string_beat_t))
  ) buffer (
      .room   (buffer_room),
      .granted(reply.granted),
      .data   ({was_last, reply.data}),
      .*
  );
endmodule
