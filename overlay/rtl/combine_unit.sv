// Runs sparse and combine commands. Every one passes the combine kernel, which keeps them in order.
module combine_unit
  import memory_pkg::*;
  import zqsig_pkg::*;
(
    input logic clk,
    input logic halt,
    input logic scrub,

    input  logic        push,
    output logic        room,
    input  logic [63:0] command,
    output logic        done,

    output byte_read_t  reads  [3],  // a, b, then the sparse product's
    input  byte_reply_t replies[3],
    output byte_write_t write,
    input  logic        granted
);
  logic rst, wipe;
  unit_reset reset (.*);

  localparam int TERM_BITS = 7, ORDER_BITS = 21;  // SparseCommand, CombineCommand
  localparam logic [7:0] BLOCK_WORDS = 128, TERM_WORDS = 65;

  sparse_cmd_t sparse;
  combine_cmd_t combine;
  logic term_room, order_room, writer_room, term_valid, term_ready, order_valid, order_ready;
  logic product_valid, product_room, pair_valid, pair_ready, beat_valid, beat_room;
  delay_t product_delay, delay;
  logic [TERM_BITS-1:0] term;
  logic [ORDER_BITS-1:0] order;
  logic [17:0] product, pair;
  logic [2:0] wanted, rooms, word_valid, word_ready;
  byte_address_t addresses[3];
  logic [7:0] lengths[3];
  string_beat_t words[3];
  bytes_beat_t beat;

  assign {sparse, combine} = {2{command}};
  wire unused_fields = ^{sparse, combine, words[0].last, words[1].last, words[2].last};
  assign room = term_room && order_room && writer_room && &rooms;
  wire is_term = sparse.op == OP_SPARSE;
  wire summing = combine.formula == FORMULA_SUMS;
  wire [1:0] part = is_term ? 2'd0 : combine.part;

  // x^index times s is the 512 bytes from byte 512 - index of the block.
  wire [8:0] before_first = ~sparse.index;
  wire clearing = sparse.term == TERM_CLEAR;

  assign wanted[0] = !is_term && !summing;
  assign addresses[0] = page_address(combine.a[6:0]);
  assign lengths[0] = BLOCK_WORDS;
  assign wanted[1] = !is_term && !summing && combine.formula != FORMULA_RESPOND;
  assign addresses[1] = page_address(combine.b[6:0]);
  assign lengths[1] = combine.formula == FORMULA_HINT ? BLOCK_WORDS / 2 : BLOCK_WORDS;
  assign wanted[2] = is_term;
  assign addresses[2] = clearing ? sparse.address : {sparse.a[6:2], 1'b0, before_first[8:3]};
  assign lengths[2] = clearing ? 8'd1 : TERM_WORDS;

  for (genvar i = 0; i < 3; i++) begin : g_operand
    byte_reader #(
        .COUNT_BITS(8)
    ) reader (
        .push     (push && wanted[i]),
        .room     (rooms[i]),
        .address  (addresses[i]),
        .words    (lengths[i]),
        .read     (reads[i]),
        .reply    (replies[i]),
        .out_valid(word_valid[i]),
        .out_ready(word_ready[i]),
        .out_data (words[i]),
        .*
    );
  end

  order_slot #(
      .WIDTH(TERM_BITS)
  ) sparse_orders (
      .push     (push && (is_term || part != 0)),
      .room     (term_room),
      .in_data  ({before_first[2:0], sparse.term, part}),
      .out_valid(term_valid),
      .out_ready(term_ready),
      .out_data (term),
      .*
  );

  zq_sparse sparse_kernel (
      .commands    (term),
      .commands_vld(term_valid),
      .commands_rdy(term_ready),
      .in          (words[2].bytes),
      .in_vld      (word_valid[2]),
      .in_rdy      (word_ready[2]),
      .out         (product),
      .out_vld     (product_valid),
      .out_rdy     (product_room),
      .out_delay   (product_delay),
      .*
  );

  fifo #(
      .WIDTH($bits(pair))
  ) between (
      .room     (product_room),
      .delay    (product_delay),
      .push     (product_valid),
      .in_data  (product),
      .out_valid(pair_valid),
      .out_ready(pair_ready),
      .out_data (pair),
      .*
  );

  order_slot #(
      .WIDTH(ORDER_BITS)
  ) combine_orders (
      .room     (order_room),
      .in_data  ({combine.bound, combine.dropped[1:0], part != 0, combine.formula, is_term}),
      .out_valid(order_valid),
      .out_ready(order_ready),
      .out_data (order),
      .*
  );

  zq_combine combine_kernel (
      .commands    (order),
      .commands_vld(order_valid),
      .commands_rdy(order_ready),
      .a           (words[0].bytes),
      .a_vld       (word_valid[0]),
      .a_rdy       (word_ready[0]),
      .b           (words[1].bytes),
      .b_vld       (word_valid[1]),
      .b_rdy       (word_ready[1]),
      .v           (pair),
      .v_vld       (pair_valid),
      .v_rdy       (pair_ready),
      .out         (beat),
      .out_vld     (beat_valid),
      .out_rdy     (beat_room),
      .out_delay   (delay),
      .*
  );

  byte_writer #(
      .DEPTH(32)
  ) writer (
      .room    (writer_room),
      .address (summing ? combine.address : page_address(combine.target[6:0])),
      .in_valid(beat_valid),
      .in_room (beat_room),
      .in_data (beat),
      .*
  );
endmodule
