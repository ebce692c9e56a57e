// One unit's commands, each held until those that it waits for are finished.
module command_queue
  import sequencer_pkg::*;
#(
    parameter logic [63:0] OPERANDS = '1
) (
    input logic clk,
    input logic halt,

    input  logic    push,
    input  entry_t  entry,
    output logic    room,   // for as many entries as the scoreboard can have on their way
    input  ticket_t issued,

    input  ticket_t all_finished[UNITS],
    output ticket_t finished,

    // The unit's room is seen a cycle late, so commands are at least three cycles apart.
    input  logic        unit_room,
    output logic        unit_push,
    output logic [63:0] command,
    input  logic        done,

    output logic idle,
    output logic busy,
    output logic stalled
);
  localparam int DEPTH = zqsig_config_pkg::QUEUE_DEPTH, INDEX_BITS = $clog2(DEPTH);

  logic [INDEX_BITS-1:0] read_index, write_index;
  logic [INDEX_BITS-1:0] count;
  entry_t stored, fetched, head;
  logic any_stored, fetch, fetched_valid, head_valid, settled, leaves, had_room;
  logic [4:0] unused_under_way;  // no unit has 32
  ticket_t seen;

  wire vacant = !head_valid || leaves;

  always_comb begin
    stored = entry;
    stored.command &= OPERANDS;
  end

  if (DEPTH > 64) begin : g_block
    (* ram_style = "block", no_rw_check *) logic [$bits(entry_t)-1:0] entries[DEPTH];
    wire moves = !fetched_valid || vacant;
    assign fetch = moves && any_stored;

    always_ff @(posedge clk) begin
      if (push) entries[write_index] <= stored;
      if (moves) {fetched_valid, fetched} <= {any_stored, entries[read_index]};
      if (halt) fetched_valid <= 1'b0;
    end
  end else begin : g_distributed
    (* ram_style = "distributed" *) logic [$bits(entry_t)-1:0] entries[DEPTH];
    assign {fetch, fetched_valid, fetched} = {vacant && any_stored, any_stored, entries[read_index]};

    always_ff @(posedge clk) if (push) entries[write_index] <= stored;
  end

  tally #(
      .BITS(INDEX_BITS)
  ) waiting (
      .rst  (halt),
      .up   (push),
      .down (fetch),
      .count(count),
      .any  (any_stored),
      .*
  );

  tally #(
      .BITS(5)
  ) under_way (
      .rst  (halt),
      .up   (unit_push),
      .down (done),
      .count(unused_under_way),
      .any  (busy),
      .*
  );

  wire free = !head.waits || (settled && !is_ahead(head.wait_ticket, seen));
  wire goes = !vacant && free && (!head.issues || had_room) && !halt;
  assign command = head.command;

  always_ff @(posedge clk) begin
    if (push) write_index <= write_index + 1'b1;
    if (fetch) read_index <= read_index + 1'b1;
    room <= count < INDEX_BITS'(DEPTH - 8);

    if (vacant) {head_valid, head} <= {fetched_valid, fetched};
    seen <= all_finished[head.wait_unit];
    settled <= !vacant;
    had_room <= unit_room && !unit_push;
    leaves <= goes;
    unit_push <= goes && head.issues;

    if (done) finished <= finished + 1'b1;
    idle <= finished == issued;
    stalled <= !busy && !vacant && !free;

    if (halt) begin
      {read_index, write_index, head_valid} <= '0;
      finished <= issued;
    end
  end
endmodule
