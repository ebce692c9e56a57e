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
  localparam int PIECE = 16, DEPTH = 64;

  logic room, listed, unused_ready;
  logic [15:0] next_offset;
  logic [11:0] next_count, left;
  logic [$clog2(DEPTH):0] claimed;  // commands asked for and not yet passed on

  wire fetching = left != 0;
  wire outside = 17'(submit_offset) + 17'(submit_count) > 17'(input_end);

  assign bad_submission = submit && (submit_count == 0 || !room);
  assign bad_address = submit && outside;
  assign idle = !listed && !fetching && claimed == 0;

  assign request_valid = fetching && claimed <= $bits(claimed)'(DEPTH - PIECE);
  assign request_words = left < 12'(PIECE) ? left[4:0] : 5'(PIECE);
  wire requested = request_valid && request_ready;

  order_fifo #(
      .WIDTH(28)
  ) lists (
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
      .scrub    (1'b0),
      .in_ready (unused_ready),
      .in_data  (in_command),
      .out_valid(command_valid),
      .out_ready(command_ready),
      .out_data (command),
      .*
  );

  always_ff @(posedge clk) begin
    if (!fetching && listed) begin
      {request_offset, left} <= {next_offset, next_count};
    end else if (requested) begin
      request_offset <= request_offset + 16'(PIECE);
      left <= left < 12'(PIECE) ? '0 : left - 12'(PIECE);
    end
    claimed <= claimed + (requested ? $bits(claimed)'(request_words) : '0)
        - $bits(claimed)'(command_valid && command_ready);
    if (rst) begin
      left <= '0;
      claimed <= '0;
    end
  end
endmodule
