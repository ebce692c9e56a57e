// Writes a kernel's words to slots, one slot for each command.
module poly_writer
  import memory_pkg::*;
#(
    parameter int DEPTH = 16,
    parameter bit NATURAL = 1'b0  // words come in their natural order, not that of their places
) (
    input logic clk,
    input logic rst,
    input logic wipe,

    input  logic  push,
    output logic  room,
    input  slot_t slot,
    output logic  done,

    output logic       in_room,
    input  delay_t     delay,
    input  logic       in_valid,
    input  word_beat_t in_data,

    output poly_write_t write,
    input  logic        granted
);
  logic waiting, unused_ordered;
  word_beat_t beat;
  slot_t current;
  step_t step;

  order_fifo #(
      .WIDTH($bits(slot_t))
  ) orders (
      .in_data  (slot),
      .out_valid(unused_ordered),
      .out_ready(done),
      .out_data (current),
      .*
  );

  fifo #(
      .WIDTH($bits(word_beat_t)),
      .DEPTH(DEPTH),
      .LATE (WORD_BITS)
  ) beats (
      .room     (in_room),
      .push     (in_valid),
      .out_valid(waiting),
      .out_ready(granted),
      .out_data (beat),
      .*
  );

  assign write = '{
          valid: waiting && !done,  // while the next order comes up
          blank: !beat.write,
          address: {current, NATURAL ? place_of(step) : step},
          data: beat.word
      };

  always_ff @(posedge clk) begin
    done <= granted && beat.last && !rst;
    if (granted) step <= beat.last ? '0 : step + 1'b1;
    if (rst) step <= '0;
  end
endmodule
