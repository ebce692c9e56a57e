// One unit's commands, each held until those that it waits for are finished.
module command_queue
  import sequencer_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic cancel,

    input  logic    push,
    input  entry_t  entry,
    output logic    room,
    input  ticket_t issued,

    input  ticket_t all_finished[UNITS],
    output ticket_t finished,

    output logic        command_valid,
    input  logic        command_ready,
    output logic [63:0] command,
    input  logic        done,

    output logic idle,
    output logic busy,
    output logic stalled
);
  localparam int DEPTH = 512;

  (* ram_style = "block", no_rw_check *) entry_t entries[DEPTH];
  logic [$clog2(DEPTH)-1:0] read_index, write_index;
  entry_t fetched, head;
  logic fetched_valid, head_valid, released;
  ticket_t started;

  wire free = !head.waits || released;
  wire head_leaves = !head_valid || (free && (!head.issues || command_ready));
  wire fetch = !fetched_valid || head_leaves;
  wire stored = read_index != write_index;

  assign command_valid = head_valid && free && head.issues;
  assign command = head.command;
  assign idle = finished == issued;
  assign busy = finished[4:0] != started[4:0];  // no unit has 32 under way
  assign stalled = !busy && head_valid && !free;
  wire unused_started = ^started;

  always_ff @(posedge clk) begin
    if (push) begin
      entries[write_index] <= entry;
      write_index <= write_index + 1'b1;
    end
    room <= $bits(write_index)'(write_index - read_index) < $bits(write_index)'(DEPTH - 16);

    if (fetch) begin
      fetched <= entries[read_index];
      fetched_valid <= stored;
      if (stored) read_index <= read_index + 1'b1;
    end
    if (head_leaves) {head_valid, head} <= {fetched_valid, fetched};
    released <= !head_leaves &&
        (released || !is_ahead(head.wait_ticket, all_finished[head.wait_unit]));

    if (command_valid && command_ready) started <= started + 1'b1;
    if (done) finished <= finished + 1'b1;

    if (rst || cancel) begin
      {read_index, write_index, fetched_valid, head_valid} <= '0;
      started  <= rst ? '0 : issued;
      finished <= rst ? '0 : issued;
    end
  end
endmodule
