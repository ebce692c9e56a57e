// Starts, cancels and stops jobs; runs the wipe and finish commands; and queues the events.
module job_control
  import memory_pkg::*;
  import sequencer_pkg::*;
  import zqsig_pkg::*;
(
    input logic clk,
    input logic rst,

    input  logic        wipe_written,
    input  logic        submit_written,
    input  logic        cancel_written,
    input  logic        event_read,
    output event_reg_t  next_event,

    output logic submit,  // two cycles after the write, so that a cancel comes first
    output logic cancel,  // of the lists: a pulse, or held after an error and in control.wipe
    output logic halt,    // of all else: the same, held until it has reached every register
    input  logic bad_command,
    input  logic bad_address,
    input  logic bus_error,
    input  logic bus_idle,
    input  logic starving,

    input  logic             barrier_valid,
    output logic             barrier_ready,
    input  logic [     63:0] barrier,
    input  logic [UNITS-1:0] unit_idle,

    input  logic    report_valid,
    output logic    report_ready,
    input  report_t report,
    input  logic    verdict_valid,

    output logic      wipe_wanted,
    output logic      wipe_restart,
    output logic      wiping_all,
    input  logic      wipe_done
);
  localparam int HALT_CYCLES = 6;

  logic [2:0] error;
  logic [HALT_CYCLES-2:0] halting;
  logic submitting, starved, finishing, wiped_all, event_room, event_waiting;
  finish_cmd_t finish;
  event_reg_t new_event, oldest_event;

  assign finish = barrier;
  wire unused_fields = ^finish;
  wire is_wipe = finish.op == OP_WIPE;
  wire stopped = error != ERROR_NONE || wiping_all;
  wire cancelled = wipe_written || (submit_written && cancel_written);
  wire at_barrier = barrier_valid && !barrier_ready && !halt;
  wire others_idle = &(unit_idle | (UNITS'(1) << UNIT_STORE)) && !verdict_valid;
  wire finishes = at_barrier && !is_wipe && others_idle && unit_idle[UNIT_STORE] && !report_valid &&
      event_room;

  assign report_ready = event_room;

  always_comb begin
    new_event = '0;
    new_event.kind = finishing || wiped_all ? EVENT_KIND_FINISHED : EVENT_KIND_REPORT;
    new_event.starved = starved;
    if (finishing) begin
      new_event.tag = finish.tag;
    end else if (!wiped_all) begin
      {new_event.ones, new_event.rejected, new_event.tag} = report;
    end

    next_event = event_waiting ? oldest_event : '0;
    if (error != ERROR_NONE) next_event = '{kind: EVENT_KIND_ERROR, code: error, default: '0};
  end

  fifo #(
      .WIDTH($bits(event_reg_t))
  ) events (
      .clk,
      .rst      (rst || cancelled),
      .wipe     (1'b0),
      .room     (event_room),
      .delay    (8'd1),
      .push     (wiped_all || (!halt && (finishing || (report_valid && event_room)))),
      .in_data  (new_event),
      .out_valid(event_waiting),
      .out_ready(event_read),
      .out_data (oldest_event)
  );

  always_ff @(posedge clk) begin
    submitting <= submit_written && !stopped;
    submit <= submitting;
    cancel <= stopped || cancelled;
    halting <= stopped || cancelled ? '1 : halting >> 1;
    halt <= stopped || cancelled || halting[0];
    wipe_restart <= wipe_written;

    // Nothing is issued behind the barrier at hand.
    finishing <= finishes;
    wipe_wanted <= wiping_all || (at_barrier && is_wipe && others_idle);
    barrier_ready <= finishes || (at_barrier && wipe_wanted && wipe_done);
    wiped_all <= wiping_all && !wiped_all && wipe_done && bus_idle && !wipe_restart && !wipe_written;

    if (finishing && !halt) starved <= 1'b0;
    if (starving) starved <= 1'b1;

    if (!stopped && !cancel) begin
      if (bad_address) error <= ERROR_ADDRESS;
      if (bad_command) error <= ERROR_COMMAND;
      if (bus_error) error <= ERROR_BUS;
    end
    if (wiped_all) wiping_all <= 1'b0;
    if (wiping_all) starved <= 1'b0;
    if (wipe_written) begin
      wiping_all <= 1'b1;
      error <= ERROR_NONE;
    end

    if (rst) begin
      error <= ERROR_RESET;
      {cancel, halt} <= '1;
      {wiping_all, wiped_all, submitting, submit, starved} <= '0;
    end
  end
endmodule
