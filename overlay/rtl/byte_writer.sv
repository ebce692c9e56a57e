// Writes a stream to the byte RAM, from one address for each command.
module byte_writer
  import memory_pkg::*;
#(
    parameter int DEPTH  = 16,
    parameter int ORDERS = 4
) (
    input logic clk,
    input logic rst,
    input logic wipe,

    input  logic          push,
    output logic          room,
    input  byte_address_t address,
    output logic          done,

    output logic        in_room,
    input  delay_t      delay,
    input  logic        in_valid,
    input  bytes_beat_t in_data,

    output byte_write_t write,
    input  logic        granted
);
  logic unused_ordered, waiting, starts;
  byte_address_t first, next;
  bytes_beat_t beat;

  order_fifo #(
      .WIDTH($bits(byte_address_t)),
      .DEPTH(ORDERS)
  ) orders (
      .in_data  (address),
      .out_valid(unused_ordered),
      .out_ready(done),
      .out_data (first),
      .*
  );

  fifo #(
      .WIDTH($bits(bytes_beat_t)),
      .DEPTH(DEPTH),
      .LATE (64)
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
          address: starts ? first : next,
          data: beat.bytes
      };

  always_ff @(posedge clk) begin
    done <= granted && beat.last && !rst;
    if (granted) {starts, next} <= {beat.last, write.address + 1'b1};
    if (rst) starts <= 1'b1;
  end
endmodule
