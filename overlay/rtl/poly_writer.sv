// Writes a kernel's words to slots, one slot for each command.
module poly_writer
  import memory_pkg::*;
#(
    parameter bit BUFFERED = 1'b1,
    parameter bit NATURAL = 1'b0  // words come in their natural order, not that of their places
) (
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic  push,
    output logic  room,
    input  slot_t slot,
    output logic  done,

    input  logic       in_valid,
    output logic       in_ready,
    input  word_beat_t in_data,

    output poly_write_t write,
    input  logic        granted
);
  logic waiting, unused_ordered;
  word_beat_t beat;
  slot_t current;
  step_t step;

  wire taken = waiting && (granted || !beat.write);

  order_fifo #(
      .WIDTH($bits(slot_t))
  ) orders (
      .in_data  (slot),
      .out_valid(unused_ordered),
      .out_ready(taken && beat.last),
      .out_data (current),
      .*
  );

  optional_fifo #(
      .WIDTH  ($bits(word_beat_t)),
      .PRESENT(BUFFERED)
  ) beats (
      .out_valid(waiting),
      .out_ready(taken),
      .out_data (beat),
      .*
  );

  assign write = '{
          valid: waiting && beat.write,
          address: {current, NATURAL ? place_of(step) : step},
          data: beat.word
      };

  always_ff @(posedge clk) begin
    done <= taken && beat.last && !rst;
    if (taken) step <= beat.last ? '0 : step + 1'b1;
    if (rst) step <= '0;
  end
endmodule
