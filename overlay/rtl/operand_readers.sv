// Streams the two polynomial operands of a mac or round command.
module operand_readers
  import memory_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic wipe,

    input  logic  [1:0] push,  // a, then b
    output logic        room,
    input  slot_t [1:0] slots,
    input  logic        natural,

    output poly_read_t  reads  [2],
    input  poly_reply_t replies[2],

    output logic  [1:0] word_valid,
    input  logic  [1:0] word_ready,
    output word_t       words     [2]
);
  logic [1:0] rooms;
  assign room = &rooms;

  for (genvar i = 0; i < 2; i++) begin : g_operand
    logic allowed;
    wire granted = replies[i].granted;

    slot_walker walker (
        .push       (push[i]),
        .room       (rooms[i]),
        .slot       (slots[i]),
        .for_inverse(1'b0),
        .read       (reads[i]),
        .*
    );

    read_buffer #(
        .WIDTH (WORD_BITS),
        .CYCLES(POLY_READ_CYCLES)
    ) buffer (
        .room     (allowed),
        .data     (replies[i].data),
        .out_valid(word_valid[i]),
        .out_ready(word_ready[i]),
        .out_data (words[i]),
        .*
    );
  end
endmodule
