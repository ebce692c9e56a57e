// Deals commands to the units' queues, each with the earlier commands that it must wait for, so
// that units overlap and the result is still that of running the list in order.
//
// A table holds the last command to touch each slot and page, and a command waits for those of its
// operands. It takes one cycle for each. The table is never cleared: an old entry names a finished
// command or, at worst, an earlier one that need not have been waited for.
module scoreboard
  import sequencer_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic cancel,

    input  logic     decoded_valid,
    output logic     decoded_ready,
    input  decoded_t decoded,
    output logic     idle,

    input  logic                room,    // in every queue, for several entries
    output logic    [UNITS-1:0] push,
    output entry_t              entry,
    output ticket_t             issued[UNITS],

    output logic        barrier_valid,
    input  logic        barrier_ready,
    output logic [63:0] barrier
);
  typedef struct packed {
    unit_t unit;
    ticket_t ticket;
    logic wrote;
  } user_t;

  // The command being dealt, and what is left of its operands.
  logic dealing;
  decoded_t current;
  logic [6:0] page;
  logic [1:0] block_page;
  zqsig_pkg::mac_cmd_t slots;
  zqsig_pkg::load_cmd_t incoming;
  operands_t operand, remaining;
  logic [8:0] place;  // slots, then pages

  assign slots = current.command;
  assign incoming = decoded.command;
  wire unused_fields = ^{slots, incoming};

  wire in_block = zqsig_config_pkg::RING512 != 0 && current.in_blocks && !operand.pages;
  wire block_ends = operand.target && current.short_target ? block_page[0] : &block_page;

  assign operand = current.operands & -current.operands;

  always_comb begin
    remaining = current.operands;
    if (operand.pages ? page == current.last_page : !in_block || block_ends) remaining &= ~operand;
    if (current.operands.a) place = {1'b0, slots.a};
    else if (current.operands.b) place = {1'b0, slots.b};
    else if (current.operands.pages) place = {2'b10, page};
    else place = {1'b0, slots.target};
    if (in_block) place |= {1'b1, 6'd0, block_page};
  end

  wire visit = dealing && !current.barrier && room;
  wire final_visit = visit && remaining == '0;
  wire writes = operand.target || (operand.pages && current.writes_pages);
  wire ticket_t ticket = issued[current.unit] + 1'b1;

  // The visit of the cycle before, which becomes an entry.
  logic visited, had_operand, wrote, issues;
  unit_t unit;
  user_t last_user;
  logic [63:0] command;

  (* ram_style = "distributed" *) user_t users[384];

  assign barrier_valid = dealing && current.barrier && !visited;
  assign barrier = current.command;
  assign decoded_ready = !dealing || final_visit || (barrier_valid && barrier_ready);
  assign idle = !dealing && !visited && push == '0;

  // A unit's commands run in order, so among them only a read has to wait, and only for a write.
  // `issued` may count the present command already, which no entry can name but a stale one.
  wire known = had_operand && last_user.unit < unit_t'(UNITS);
  wire conflicts = last_user.unit != unit || (last_user.wrote && !wrote);
  wire ticket_t newest = issued[last_user.unit];
  wire is_itself = issues && last_user.unit == unit && last_user.ticket == newest;
  wire waits = known && conflicts && is_recent(last_user.ticket, newest) && !is_itself;

  always_ff @(posedge clk) begin
    if (decoded_ready) begin
      dealing <= decoded_valid;
      current <= decoded;
      page <= incoming.address[11:memory_pkg::PAGE_BITS];
      block_page <= '0;
    end else if (visit) begin
      current.operands <= remaining;
      if (operand.pages) page <= page + 1'b1;
      if (in_block) block_page <= block_ends ? '0 : block_page + 1'b1;
    end

    if (visit && operand != '0) users[place] <= '{unit: current.unit, ticket: ticket, wrote: writes};
    for (int i = 0; i < UNITS; i++) begin
      if (final_visit && current.unit == unit_t'(i) && !cancel) issued[i] <= ticket;
      if (rst) issued[i] <= '0;
    end
    last_user <= users[place];
    {visited, had_operand, wrote, issues} <= {visit, operand != '0, writes, final_visit};
    {unit, command} <= {current.unit, current.command};

    push <= visited && (waits || issues) ? UNITS'(1) << unit : '0;
    entry <= '{
        waits: waits,
        wait_unit: last_user.unit,
        wait_ticket: last_user.ticket,
        issues: issues,
        command: command
    };

    if (rst || cancel) begin
      dealing <= 1'b0;
      visited <= 1'b0;
      push <= '0;
    end
  end
endmodule
