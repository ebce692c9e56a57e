// What both halves of the DMA master share: cuts requests into bursts, drives the address
// channel, counts the bursts in flight, and winds them down after an abort or a bad response.
//
// A burst ends at the next 128-byte line at the latest. That one rule keeps it within AXI3's
// 16 beats and inside a 4 KiB page.
module axi_bursts (
    input logic clk,
    input logic rst,
    input logic coherent,

    input  logic        request_valid,
    output logic        request_ready,
    input  logic [31:0] request_address,  // a multiple of 8
    input  logic [12:0] request_words,    // at least 1
    input  logic        request_tag,

    output logic        burst_valid,
    input  logic        burst_ready,
    output logic [31:0] burst_address,
    output logic [ 3:0] burst_len,      // beats - 1
    output logic [ 2:0] burst_size,
    output logic [ 1:0] burst_type,
    output logic [ 3:0] burst_cache,
    output logic [ 2:0] burst_prot,
    output logic        burst_starts,   // first offered now: it can no longer be withdrawn

    input  logic oldest_ends,   // the oldest burst in flight has its last response now
    output logic oldest_tag,
    output logic oldest_final,  // it is its request's last
    input  logic bad_response,

    input  logic abort,
    output logic discard,  // the bursts in flight belong to requests that were given up
    output logic error,
    output logic idle
);
  assign burst_size  = 3'd3;  // 8 bytes a beat
  assign burst_type  = 2'b01;  // INCR
  assign burst_cache = coherent ? 4'b1111 : 4'b0001;  // write-back and allocating, or only bufferable
  assign burst_prot  = 3'b000;

  // What is left of the present request: from word `first` of `line` to word `last` of the line
  // that lies `lines_left` further on.
  logic pending, tag;
  logic [24:0] line;
  logic [ 9:0] lines_left;
  logic [3:0] first, last;

  logic stalled;  // the burst on offer was on offer a cycle ago
  logic draining;  // there was an abort, and the bus has not been quiet since
  logic failed;  // there was a bad response, and no abort since
  logic none_in_flight, no_room, is_final, vacant, taken;

  logic [2:0] unused_byte_offset;
  assign unused_byte_offset = request_address[2:0];

  assign vacant = !pending && !stalled;
  assign discard = abort || draining || failed;
  assign request_ready = vacant && !discard;
  assign idle = !pending && none_in_flight;

  assign is_final = lines_left == '0;
  assign burst_starts = pending && !stalled && !no_room;
  assign burst_valid = burst_starts || stalled;
  assign burst_address = {line, first, 3'b000};
  assign burst_len = (is_final ? last : 4'd15) - first;
  assign taken = burst_valid && burst_ready;

  always_ff @(posedge clk) begin
    if (vacant) begin
      {line, first} <= request_address[31:3];
      {lines_left, last} <= 14'(request_words) + 14'(request_address[6:3]) - 14'd1;
      tag <= request_tag;
    end else if (taken) begin
      line <= line + 25'd1;
      first <= '0;
      lines_left <= lines_left - 10'd1;
    end
  end

  always_ff @(posedge clk) begin
    pending <= !discard && (vacant ? request_valid : !(taken && is_final));
    stalled <= burst_valid && !burst_ready;
    draining <= abort || (draining && !idle);
    error <= bad_response && !discard;
    failed <= !abort && (failed || (bad_response && !discard));
    if (rst) {pending, stalled, draining, error, failed} <= '0;
  end

  axi_burst_queue #(
      .WIDTH(2)
  ) in_flight (
      .clk,
      .rst,
      .push  (burst_starts),
      .newest({tag, is_final}),
      .pop   (oldest_ends),
      .oldest({oldest_tag, oldest_final}),
      .empty (none_in_flight),
      .full  (no_room)
  );
endmodule
