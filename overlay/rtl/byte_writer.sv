// Writes a stream to the byte RAM, from one address for each command.
module byte_writer
  import memory_pkg::*;
#(
    parameter bit BUFFERED = 1'b0
) (
    input logic clk,
    input logic rst,
    input logic scrub,

    input  logic          push,
    output logic          room,
    input  byte_address_t address,
    output logic          done,

    input  logic        in_valid,
    output logic        in_ready,
    input  bytes_beat_t in_data,

    output byte_write_t write,
    input  logic        granted
);
  logic ordered, writing, waiting;
  byte_address_t first, next;
  bytes_beat_t beat;

  wire taken = writing && waiting && (granted || !beat.write);
  wire vacant = !writing || (taken && beat.last);

  order_fifo #(
      .WIDTH($bits(byte_address_t))
  ) orders (
      .in_data  (address),
      .out_valid(ordered),
      .out_ready(vacant),
      .out_data (first),
      .*
  );

  optional_fifo #(
      .WIDTH  ($bits(bytes_beat_t)),
      .PRESENT(BUFFERED)
  ) beats (
      .out_valid(waiting),
      .out_ready(taken),
      .out_data (beat),
      .*
  );

  assign write = '{valid: writing && waiting && beat.write, address: next, data: beat.bytes};

  always_ff @(posedge clk) begin
    done <= taken && beat.last && !rst;
    if (vacant) {writing, next} <= {ordered, first};
    else if (taken) next <= next + 1'b1;
    if (rst) writing <= 1'b0;
  end
endmodule
