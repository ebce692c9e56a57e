// The writing half of the 64-bit AXI3 DMA master: requests and their words in, in order.
module axi_writer (
    input logic clk,
    input logic rst,
    input logic coherent,

    input  logic        request_valid,
    output logic        request_ready,
    input  logic [31:0] request_address,  // a multiple of 8
    input  logic [12:0] request_words,    // at least 1

    // A word is taken only after its request.
    input  logic        data_valid,
    output logic        data_ready,
    input  logic [63:0] data,

    // One pulse for each request, in order, when memory has acknowledged all of it.
    output logic done,
    // One pulse, on the first bad response. Until an abort, nothing more is taken or done.
    output logic error,
    // Drops every request. Bursts that have started are filled with beats that write nothing;
    // request_ready is low until they are answered.
    input  logic abort,
    output logic idle,

    output logic        m_axi_awvalid,
    input  logic        m_axi_awready,
    output logic [31:0] m_axi_awaddr,
    output logic [ 3:0] m_axi_awlen,
    output logic [ 2:0] m_axi_awsize,
    output logic [ 1:0] m_axi_awburst,
    output logic [ 3:0] m_axi_awcache,
    output logic [ 2:0] m_axi_awprot,
    output logic        m_axi_wvalid,
    input  logic        m_axi_wready,
    output logic [63:0] m_axi_wdata,
    output logic [ 7:0] m_axi_wstrb,
    output logic        m_axi_wlast,
    input  logic        m_axi_bvalid,
    output logic        m_axi_bready,
    input  logic [ 1:0] m_axi_bresp
);
  logic burst_starts, bad_response, discard, oldest_final, unused_tag;

  axi_bursts bursts (
      .request_tag  (1'b0),
      .burst_valid  (m_axi_awvalid),
      .burst_ready  (m_axi_awready),
      .burst_address(m_axi_awaddr),
      .burst_len    (m_axi_awlen),
      .burst_size   (m_axi_awsize),
      .burst_type   (m_axi_awburst),
      .burst_cache  (m_axi_awcache),
      .burst_prot   (m_axi_awprot),
      .oldest_ends  (m_axi_bvalid),
      .oldest_tag   (unused_tag),
      .*
  );

  logic [3:0] len, beats_filled;
  logic nothing_to_fill, slot_free, fills, fills_last, writes, unused_full;

  // A burst joins this queue when its address is offered, not when that is taken: a slave may
  // wait for data before it takes the address. It never holds more than `bursts` has in flight.
  axi_burst_queue #(
      .WIDTH(4)
  ) unfilled (
      .clk,
      .rst,
      .push  (burst_starts),
      .newest(m_axi_awlen),
      .pop   (fills && fills_last),
      .oldest(len),
      .empty (nothing_to_fill),
      .full  (unused_full)
  );

  assign slot_free = !m_axi_wvalid || m_axi_wready;
  assign data_ready = slot_free && !nothing_to_fill && !discard;
  assign fills = slot_free && !nothing_to_fill && (data_valid || discard);
  assign fills_last = beats_filled == len;
  assign m_axi_wstrb = {8{writes}};

  // A word may be secret, so wdata is zero unless it is being written.
  always_ff @(posedge clk) begin
    if (slot_free) begin
      m_axi_wvalid <= fills;
      m_axi_wlast <= fills_last;
      m_axi_wdata <= data;
      writes <= 1'b1;
    end
    if (fills) beats_filled <= fills_last ? '0 : beats_filled + 4'd1;
    if (rst || (slot_free && !(data_valid && data_ready))) {writes, m_axi_wdata} <= '0;
    if (rst) {m_axi_wvalid, beats_filled} <= '0;
  end

  assign m_axi_bready = 1'b1;
  assign bad_response = m_axi_bvalid && m_axi_bresp != 2'b00;

  always_ff @(posedge clk) begin
    done <= !rst && m_axi_bvalid && oldest_final && !bad_response && !discard;
  end
endmodule
