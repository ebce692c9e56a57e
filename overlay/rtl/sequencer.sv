// From the submitted lists to each unit's next command.
module sequencer
  import sequencer_pkg::*;
  import zqsig_pkg::*;
(
    input logic clk,
    input logic rst,
    input logic cancel,
    input logic halt,

    input  logic               submit,
    input  logic        [15:0] submit_offset,
    input  logic        [11:0] submit_count,
    input  window_reg_t        window,
    output logic               bad_command,
    output logic               bad_address,
    output logic               idle,

    output logic        request_valid,
    input  logic        request_ready,
    output logic [15:0] request_offset,
    output logic [ 4:0] request_words,
    input  logic        in_valid,
    input  logic [63:0] in_command,

    output logic [UNITS-1:0] unit_push,
    input  logic [UNITS-1:0] unit_room,
    output logic [     63:0] unit_command[UNITS],
    input  logic [UNITS-1:0] unit_done,
    output logic [UNITS-1:0] unit_idle,
    output logic [UNITS-1:0] unit_busy,
    output logic [UNITS-1:0] unit_stalled,

    output logic        barrier_valid,
    input  logic        barrier_ready,
    output logic [63:0] barrier
);
  logic bad_submission, bad_list_address, malformed, bad_transfer_address;
  logic fetcher_idle, decoder_idle, scoreboard_idle, room;
  logic command_valid, command_ready, decoded_valid, decoded_ready;
  logic [63:0] command;
  decoded_t decoded;
  entry_t entry;
  logic [UNITS-1:0] push, rooms;
  ticket_t issued[UNITS], all_finished[UNITS];

  always_ff @(posedge clk) begin
    bad_command <= bad_submission || (malformed && !halt);
    bad_address <= bad_list_address || (bad_transfer_address && !halt);
    idle <= fetcher_idle && decoder_idle && scoreboard_idle && &unit_idle;
    room <= &rooms;
  end

  list_fetcher fetcher (
      .rst        (cancel),
      .input_end  (window.input_end),
      .bad_address(bad_list_address),
      .idle       (fetcher_idle),
      .*
  );

  command_decoder decoder (
      .rst        (halt),
      .bad_command(malformed),
      .bad_address(bad_transfer_address),
      .idle       (decoder_idle),
      .*
  );

  scoreboard scoreboard (
      .idle(scoreboard_idle),
      .*
  );

  for (genvar unit = 0; unit < UNITS; unit++) begin : g_unit
    if (!is_present(unit_t'(unit))) begin : g_absent
      wire unused_port = ^{push[unit], unit_room[unit], unit_done[unit], issued[unit]};
      assign {unit_push[unit], unit_command[unit], all_finished[unit]} = '0;
      assign {rooms[unit], unit_idle[unit], unit_busy[unit], unit_stalled[unit]} = 4'b1100;
    end else begin : g_present
      command_queue #(
          .OPERANDS(operands_of(unit_t'(unit)))
      ) queue (
          .push         (push[unit]),
          .room         (rooms[unit]),
          .issued       (issued[unit]),
          .finished     (all_finished[unit]),
          .unit_push    (unit_push[unit]),
          .unit_room    (unit_room[unit]),
          .command      (unit_command[unit]),
          .done         (unit_done[unit]),
          .idle         (unit_idle[unit]),
          .busy         (unit_busy[unit]),
          .stalled      (unit_stalled[unit]),
          .*
      );
    end
  end
endmodule
