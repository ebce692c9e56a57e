// Fetches the submitted lists in small pieces, so that loads get their turn on the bus.
module list_fetcher (
    input logic clk,
    input logic rst,

    input  logic        submit,
    input  logic [15:0] submit_offset,
    input  logic [11:0] submit_count,
    input  logic [15:0] input_end,
    output logic        bad_submission,
    output logic        bad_address,
    output logic        idle,

    output logic        request_valid,
    input  logic        request_ready,
    output logic [15:0] request_offset,
    output logic [ 4:0] request_words,

    input logic        in_valid,  // there is always room
    input logic [63:0] in_command,

    output logic        command_valid,
    input  logic        command_ready,
    output logic [63:0] command
);
  localparam int PIECE = 16, DEPTH = 64, LISTS = 8;

  logic room, listed, unused_room, fetching, requested, taken, outside;
  logic [16:0] submit_end;
  logic [15:0] next_offset;
  logic [11:0] next_count, left;
  logic [$clog2(DEPTH):0] claimed;  // commands asked for and not yet passed on

  // A submission is in its register two cycles before `submit`.
  always_ff @(posedge clk) begin
    submit_end <= 17'(submit_offset) + 17'(submit_count);
    outside <= submit_end > 17'(input_end);
    bad_submission <= submit && (submit_count == 0 || !room);
    bad_address <= submit && outside;
  end

  assign idle = !listed && !fetching && claimed == 0;

  fifo #(
      .WIDTH(28)
  ) lists (
      .wipe     (1'b0),
      .delay    (8'(16 - 1 - LISTS)),
      .push     (submit && !outside),
      .in_data  ({submit_offset, submit_count}),
      .out_valid(listed),
      .out_ready(!fetching),
      .out_data ({next_offset, next_count}),
      .*
  );

  fifo #(
      .WIDTH(64),
      .DEPTH(DEPTH)
  ) commands (
      .wipe     (1'b0),
      .room     (unused_room),
      .delay    (8'd0),
      .push     (in_valid),
      .in_data  (in_command),
      .out_valid(command_valid),
      .out_ready(command_ready),
      .out_data (command),
      .*
  );

  wire whole_piece = left > 12'(PIECE);

  // A piece is offered, taken, and then accounted for.
  always_ff @(posedge clk) begin
    request_valid <= request_valid ? !request_ready :
        fetching && !requested && claimed <= $bits(claimed)'(DEPTH - PIECE);
    request_words <= whole_piece ? 5'(PIECE) : left[4:0];
    requested <= request_valid && request_ready;
    taken <= command_valid && command_ready;

    if (!fetching) begin
      {fetching, request_offset, left} <= {listed && next_count != 0, next_offset, next_count};
    end else if (requested) begin
      request_offset <= request_offset + 16'(PIECE);
      {fetching, left} <= {whole_piece, left - 12'(PIECE)};
    end
    claimed <= claimed + (requested ? $bits(claimed)'(request_words) : '0) - $bits(claimed)'(taken);
    if (rst) {fetching, request_valid, requested, taken, claimed} <= '0;
  end
endmodule
