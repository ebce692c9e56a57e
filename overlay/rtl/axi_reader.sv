// The reading half of the 64-bit AXI3 DMA master: requests in, their words out, in order.
module axi_reader (
    input logic clk,
    input logic rst,
    input logic coherent,

    input  logic        request_valid,
    output logic        request_ready,
    input  logic [31:0] request_address,  // a multiple of 8
    input  logic [12:0] request_words,    // at least 1
    input  logic        request_tag,      // comes back with each word

    output logic        data_valid,
    input  logic        data_ready,
    output logic [63:0] data,
    output logic        data_tag,
    output logic        data_last,   // the request's last word

    // One pulse, on the first bad response. That word and all later ones are discarded, and no
    // request is taken, until an abort.
    output logic error,
    // Drops every request, and `data` with them. Bursts that have started are read to their end
    // and discarded; request_ready is low until then.
    input  logic abort,
    output logic idle,

    output logic        m_axi_arvalid,
    input  logic        m_axi_arready,
    output logic [31:0] m_axi_araddr,
    output logic [ 3:0] m_axi_arlen,
    output logic [ 2:0] m_axi_arsize,
    output logic [ 1:0] m_axi_arburst,
    output logic [ 3:0] m_axi_arcache,
    output logic [ 2:0] m_axi_arprot,
    input  logic        m_axi_rvalid,
    output logic        m_axi_rready,
    input  logic [63:0] m_axi_rdata,
    input  logic [ 1:0] m_axi_rresp,
    input  logic        m_axi_rlast
);
  logic beat, bad_response, discard, oldest_tag, oldest_final, bus_idle, unused_burst_starts;

  axi_bursts bursts (
      .burst_valid  (m_axi_arvalid),
      .burst_ready  (m_axi_arready),
      .burst_address(m_axi_araddr),
      .burst_len    (m_axi_arlen),
      .burst_size   (m_axi_arsize),
      .burst_type   (m_axi_arburst),
      .burst_cache  (m_axi_arcache),
      .burst_prot   (m_axi_arprot),
      .burst_starts (unused_burst_starts),
      .oldest_ends  (beat && m_axi_rlast),
      .idle         (bus_idle),
      .*
  );

  assign m_axi_rready = !data_valid || data_ready;
  assign beat = m_axi_rvalid && m_axi_rready;
  assign bad_response = beat && m_axi_rresp != 2'b00;
  assign idle = bus_idle && !data_valid;

  // A word may be secret, so `data` is zero whenever it is not valid.
  always_ff @(posedge clk) begin
    if (m_axi_rready) begin
      data_valid <= 1'b1;
      data <= m_axi_rdata;
      data_tag <= oldest_tag;
      data_last <= oldest_final && m_axi_rlast;
    end
    if (rst || abort || (m_axi_rready && (!m_axi_rvalid || bad_response || discard))) begin
      {data_valid, data} <= '0;
    end
  end
endmodule
