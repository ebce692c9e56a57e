// Deals commands to the units' queues, each with the earlier commands that it must wait for, so
// that units overlap and the result is still that of running the list in order.
//
// A table holds the last command to touch each slot and page, and a command waits for those of its
// operands. It takes one cycle for each, and one more. The table is never cleared: an old entry
// names a finished command or, at worst, an earlier one that need not have been waited for.
module scoreboard
  import sequencer_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic halt,

    input  logic     decoded_valid,
    output logic     decoded_ready,
    input  decoded_t decoded,
    output logic     idle,

    input  logic                room,    // in every queue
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
  logic [7:0] index;

  assign slots = current.command;
  assign incoming = decoded.command;
  wire unused_fields = ^{slots, incoming};

  wire in_block = zqsig_config_pkg::RING512 != 0 && current.in_blocks && !operand.pages;
  wire block_ends = operand.target && current.short_target ? block_page[0] : &block_page;

  assign operand = current.operands & -current.operands;

  always_comb begin
    remaining = current.operands;
    if (operand.pages ? page == current.last_page : !in_block || block_ends) remaining &= ~operand;
    if (current.operands.a) index = slots.a;
    else if (current.operands.b) index = slots.b;
    else if (current.operands.pages) index = 8'(page);
    else index = slots.target;
    if (in_block) index |= 8'(block_page);
  end

  wire visiting = dealing && !current.barrier && room;
  assign decoded_ready = !dealing;
  assign barrier = current.command;

  // A visit takes three more cycles: it swaps its user with the table's, looks up how far that one's
  // unit has come, and becomes an entry. Two commands' last visits are at least two cycles apart.
  typedef struct packed {
    logic  has_operand;
    logic  writes;
    logic  issues;
    unit_t unit;
  } visit_t;

  localparam int INDEX_BITS = $clog2(zqsig_config_pkg::SLOTS > zqsig_config_pkg::PAGES ?
                                     zqsig_config_pkg::SLOTS : zqsig_config_pkg::PAGES);
  (* ram_style = "distributed" *) user_t users[2**INDEX_BITS+zqsig_config_pkg::PAGES];

  logic [2:0] visited;
  visit_t swapping, looking, judging;
  logic [INDEX_BITS:0] place;  // slots, then pages
  ticket_t ticket, newest;
  user_t found, last_user;
  logic repeats, waited, issues;
  unit_t wait_unit;
  ticket_t wait_ticket;
  logic [63:0] swapping_command, judging_command;
  wire unused_index = ^index;

  // A unit's commands run in order, so among them only a read has to wait, and only for a write.
  // `newest` may count the present command already, which no entry can name but a stale one.
  wire known = judging.has_operand && last_user.unit < unit_t'(UNITS) && !repeats;
  wire same_unit = last_user.unit == judging.unit;
  wire conflicts = !same_unit || (last_user.wrote && !judging.writes);
  wire is_itself = judging.issues && same_unit && last_user.ticket == newest;
  wire waits = known && conflicts && is_recent(last_user.ticket, newest) && !is_itself;

  assign idle = !dealing && visited == '0 && push == '0;

  always_ff @(posedge clk) begin
    if (!dealing) begin
      dealing <= decoded_valid;
      current <= decoded;
      page <= incoming.address[11:memory_pkg::PAGE_BITS];
      block_page <= '0;
    end else if (visiting) begin
      dealing <= remaining != '0;
      current.operands <= remaining;
      if (operand.pages) page <= page + 1'b1;
      if (in_block) block_page <= block_ends ? '0 : block_page + 1'b1;
    end
    barrier_valid <= dealing && current.barrier && visited == '0 && !barrier_ready;
    if (barrier_ready) dealing <= 1'b0;

    visited <= {visited[1:0], visiting};
    swapping <= '{
        has_operand: operand != '0,
        writes: operand.target || (operand.pages && current.writes_pages),
        issues: remaining == '0,
        unit: current.unit
    };
    place <= {operand.pages || in_block, index[INDEX_BITS-1:0]};
    ticket <= issued[current.unit] + 1'b1;
    if (visiting) swapping_command <= current.command;

    if (visited[0] && swapping.has_operand) begin
      users[place] <= '{unit: swapping.unit, ticket: ticket, wrote: swapping.writes};
    end
    for (int i = 0; i < UNITS; i++) begin
      if (visited[0] && swapping.issues && swapping.unit == unit_t'(i) && !halt) issued[i] <= ticket;
      if (rst) issued[i] <= '0;
    end
    {found, looking} <= {users[place], swapping};

    {last_user, judging, newest} <= {found, looking, issued[found.unit]};
    repeats <= visited[2] && !judging.issues && found == last_user;
    if (visited[1] && looking.issues) judging_command <= swapping_command;

    push <= visited[2] && (waits || judging.issues) ? UNITS'(1) << judging.unit : '0;
    {waited, issues} <= {waits, judging.issues};
    {wait_unit, wait_ticket} <= {last_user.unit, last_user.ticket};

    if (halt) {dealing, barrier_valid, visited, push} <= '0;
  end

  assign entry = {waited, wait_unit, wait_ticket, issues, judging_command};
endmodule
