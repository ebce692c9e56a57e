// The rules of a DMA address channel, and a ledger of the bursts in flight, kept from the ports
// alone. The bursts of a request must tile exactly its range, in order.
module burst_rules (
    input logic clk,
    input logic rst,

    input logic        request_valid,
    input logic        request_ready,
    input logic [31:0] request_address,
    input logic [12:0] request_words,
    input logic        request_tag,

    input logic        valid,
    input logic        ready,
    input logic [31:0] address,
    input logic [ 3:0] len,
    input logic [ 2:0] size,
    input logic [ 1:0] burst,
    input logic [ 3:0] cache,
    input logic [ 2:0] prot,

    input logic oldest_ends,
    input logic bad_response,
    input logic abort,
    input logic error,

    // Counts of bursts, modulo 16. Burst n is entry n mod 8 of the ledger.
    output logic [3:0]      started,
    output logic [3:0]      accepted,
    output logic [3:0]      ended,
    output logic [7:0][3:0] lens,
    output logic [7:0]      tags,
    output logic [7:0]      finals,
    output logic            given_up,  // the oldest burst's request was aborted, or has failed
    output logic            finished   // no word is left to ask for, and no burst is in flight
);
  handshake_rules #(48, 0) channel (clk, rst, valid, ready, {address, len, size, burst, cache, prot});

  logic [28:0] next_word;
  logic [12:0] words_left, beats;
  logic [3:0] in_flight, aborted;  // `aborted` of those in flight, oldest first, saw an abort
  logic tag, starts, failed, first_failure, error_due, rested;

  assign starts = valid && started == accepted;
  assign beats = 13'(len) + 13'd1;
  assign in_flight = started - ended;
  assign given_up = abort || failed || aborted != '0;
  assign finished = words_left == '0 && in_flight == '0;
  assign first_failure = bad_response && !given_up;

  always_ff @(posedge clk) begin
    if (starts) begin
      started <= started + 4'd1;
      lens[started[2:0]] <= len;
      tags[started[2:0]] <= tag;
      finals[started[2:0]] <= beats == words_left;
      next_word <= next_word + 29'(beats);
      words_left <= words_left - beats;
    end
    if (request_valid && request_ready) begin
      next_word <= request_address[31:3];
      words_left <= request_words;
      tag <= request_tag;
    end
    if (valid && ready) accepted <= accepted + 4'd1;
    if (oldest_ends) ended <= ended + 4'd1;
    if (oldest_ends && aborted != '0) aborted <= aborted - 4'd1;
    if (abort) aborted <= in_flight + 4'(starts) - 4'(oldest_ends);
    if (abort || failed) words_left <= '0;
    failed <= !abort && (failed || first_failure);
    error_due <= first_failure;
    rested <= finished && !given_up && !request_valid;
    if (rst) {started, accepted, ended, aborted, words_left, failed, error_due, rested} <= '0;
  end

  always_comb begin
    if (request_valid) assume (request_address[2:0] == '0 && request_words != '0);
    if (!rst) begin
      if (starts) begin
        assert (address == {next_word, 3'b000} && beats <= words_left);
        assert (13'(address[11:3]) + beats <= 13'd512);
        assert (size == 3'd3 && burst == 2'b01);
      end
      assert (in_flight <= 4'd8);
      assert (error == error_due);
      if (request_ready) assert (words_left == '0 && !given_up);

      // Progress: it waits for nothing but the slave.
      if (words_left != '0 && in_flight < 4'd8) assert (valid);
      if (rested && !abort) assert (request_ready);

      cover (in_flight == 4'd8);
      cover (starts && address[11:0] == '0 && in_flight != '0 && !finals[3'(started-4'd1)]);
      cover (valid && !ready && aborted != '0 && !abort);
      cover (error);
    end
  end

`ifdef LEMMAS
  // How the ledger matches the state of axi_bursts, which makes the rules inductive.
  logic [13:0] span;  // words that the design has left, with those of a stalled burst
  logic [ 4:0] offered;
  assign span = {dut.bursts.lines_left, dut.bursts.last} - 14'(dut.bursts.first) + 14'd1;
  assign offered = dut.bursts.stalled ? 5'(beats) : '0;

  always_comb begin
    if (!rst) begin
      assert (dut.bursts.in_flight.tail == started && dut.bursts.in_flight.head == ended);
      assert (started == accepted + 4'(dut.bursts.stalled) && 4'(accepted - ended) <= in_flight);
      assert (dut.bursts.failed == failed && !(failed && dut.bursts.draining));
      assert (aborted == (dut.bursts.draining ? in_flight : '0));
      if (dut.bursts.draining || (failed && !error_due)) assert (!dut.bursts.pending);
      if (dut.bursts.stalled && !dut.bursts.pending) assert (dut.bursts.draining || failed);
      if (dut.bursts.pending) begin
        assert (dut.bursts.lines_left <= 10'd512 && dut.bursts.tag == tag);
        assert ({dut.bursts.lines_left, dut.bursts.last} >= 14'(dut.bursts.first));
        assert (span == 14'(words_left) + 14'(offered));
        assert (next_word == address[31:3] + 29'(offered));
      end else begin
        assert (words_left == '0);
      end
      for (int n = 0; n < 8; n++) begin
        if ({1'b0, 3'(n) - ended[2:0]} < in_flight) begin
          assert (dut.bursts.in_flight.notes[n] == {tags[n], finals[n]});
        end
      end
    end
  end
`endif
endmodule
