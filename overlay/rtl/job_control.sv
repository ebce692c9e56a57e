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
    output logic cancel,  // of everything: a pulse, or held after an error and in control.wipe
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

    output logic      wipe_wanted,
    output logic      wipe_restart,
    output wipe_cmd_t wipe_extent,
    input  logic      wipe_done
);
  logic [2:0] error;
  logic wiping_all, submitting, starved, others_idle, all_idle, event_room, event_waiting;
  finish_cmd_t finish;
  event_reg_t new_event, oldest_event;

  assign finish = barrier;
  wire unused_fields = ^finish;
  wire is_wipe = finish.op == OP_WIPE;
  wire stopped = error != ERROR_NONE || wiping_all;

  wire wiped_all = wiping_all && wipe_done && bus_idle && !wipe_restart;
  wire finishing = barrier_valid && !is_wipe && all_idle && !cancel;
  assign wipe_wanted = wiping_all || (barrier_valid && is_wipe && others_idle);
  assign wipe_extent = wiping_all ? '1 : barrier;
  assign barrier_ready = is_wipe ? wipe_done && others_idle : finishing && event_room;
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
      .rst      (rst || wipe_written || (submit_written && cancel_written)),
      .scrub    (1'b0),
      .in_valid (wiped_all || finishing || (report_valid && !cancel)),
      .in_ready (event_room),
      .in_data  (new_event),
      .out_valid(event_waiting),
      .out_ready(event_read),
      .out_data (oldest_event)
  );

  always_ff @(posedge clk) begin
    submitting <= submit_written && !stopped;
    submit <= submitting;
    cancel <= stopped || wipe_written || (submit_written && cancel_written);
    wipe_restart <= wipe_written;

    // Both are of the barrier at hand, behind which nothing is issued.
    others_idle <= barrier_valid && !barrier_ready && &(unit_idle | (UNITS'(1) << UNIT_STORE));
    all_idle <= barrier_valid && !barrier_ready && &unit_idle;

    if (finishing && event_room) starved <= 1'b0;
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
      error  <= ERROR_RESET;
      cancel <= 1'b1;
      {wiping_all, submitting, submit, starved} <= '0;
    end
  end
endmodule
