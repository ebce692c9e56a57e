// Copies one burst, and can be told to break a rule of AXI. It has the overlay's ports.
module zqsig_overlay
  import copier_pkg::*;
(
    input logic aclk, aresetn,
    input logic [11:0] s_axi_awaddr, s_axi_araddr,
    input logic [31:0] s_axi_wdata,
    input logic [3:0] s_axi_wstrb,
    input logic s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
    output logic s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid,
    output logic [1:0] s_axi_bresp, s_axi_rresp,
    output logic [31:0] s_axi_rdata,
    output logic [31:0] m_axi_araddr, m_axi_awaddr,
    output logic [3:0] m_axi_arlen, m_axi_awlen, m_axi_arcache, m_axi_awcache,
    output logic [2:0] m_axi_arsize, m_axi_awsize, m_axi_arprot, m_axi_awprot,
    output logic [1:0] m_axi_arburst, m_axi_awburst,
    output logic m_axi_arvalid, m_axi_rready, m_axi_awvalid, m_axi_wvalid, m_axi_wlast, m_axi_bready,
    input logic m_axi_arready, m_axi_rvalid, m_axi_rlast, m_axi_awready, m_axi_wready, m_axi_bvalid,
    input logic [1:0] m_axi_rresp, m_axi_bresp,
    input logic [63:0] m_axi_rdata,
    output logic [63:0] m_axi_wdata,
    output logic [7:0] m_axi_wstrb,
    output logic irq, active,
    output logic [15:0] unit_busy, unit_stall
);
  logic [63:0] buffer[16];
  logic [3:0] beat;
  logic failed;
  flaw_t flaw;

  assign s_axi_awready = s_axi_awvalid && s_axi_wvalid && !s_axi_bvalid;
  assign s_axi_wready = s_axi_awready;
  assign s_axi_arready = !s_axi_rvalid;
  assign {s_axi_bresp, s_axi_rresp} = '0;
  assign {m_axi_arcache, m_axi_awcache, m_axi_arprot, m_axi_awprot} = '0;
  assign m_axi_arsize = flaw == NARROW_BEATS ? 2 : 3;
  assign m_axi_arburst = flaw == FIXED_BURST ? 0 : 1;
  assign {m_axi_awlen, m_axi_awsize, m_axi_awburst} = {m_axi_arlen, 3'd3, 2'd1};
  assign {m_axi_wdata, m_axi_wstrb} = {buffer[beat], 8'hFF};
  assign m_axi_wlast = beat == m_axi_awlen && flaw != NO_WLAST;
  assign active = m_axi_rready || m_axi_bready;
  assign unit_busy = {14'b0, m_axi_bready, m_axi_rready};
  assign unit_stall = {15'b0, m_axi_rready && !m_axi_rvalid};

  always_ff @(posedge aclk) begin
    if (s_axi_bready) s_axi_bvalid <= 0;
    if (s_axi_rready) s_axi_rvalid <= 0;
    if (s_axi_awready && &s_axi_wstrb) begin
      s_axi_bvalid <= 1;
      if (s_axi_awaddr == SOURCE) m_axi_araddr <= s_axi_wdata;
      if (s_axi_awaddr == TARGET) m_axi_awaddr <= s_axi_wdata;
      if (s_axi_awaddr == START) begin
        {flaw, m_axi_arlen} <= s_axi_wdata[6:0];
        {m_axi_arvalid, m_axi_rready, failed, beat} <= {3'b110, 4'd0};
      end
    end
    if (s_axi_arvalid && s_axi_arready) begin
      s_axi_rvalid <= 1;
      s_axi_rdata  <= s_axi_araddr == STATUS ? {30'b0, failed, irq} : m_axi_araddr;
      if (s_axi_araddr == STATUS) irq <= 0;
    end

    if (m_axi_arvalid && m_axi_arready) m_axi_arvalid <= 0;
    if (m_axi_arvalid && flaw == RESTLESS_ADDRESS) m_axi_araddr <= m_axi_araddr ^ 8;
    if (m_axi_rvalid && m_axi_rready) begin
      buffer[beat] <= m_axi_rdata;
      beat <= m_axi_rlast ? 0 : beat + 1;
      if (m_axi_rresp != 0) failed <= 1;
      if (m_axi_rlast) {m_axi_rready, m_axi_awvalid, m_axi_wvalid, m_axi_bready} <= 4'b0111;
    end
    if (m_axi_awvalid && m_axi_awready) m_axi_awvalid <= 0;
    if (m_axi_wvalid && m_axi_wready) begin
      beat <= beat + 1;
      if (beat == m_axi_awlen) m_axi_wvalid <= 0;
    end
    if (m_axi_bvalid && m_axi_bready) begin
      {m_axi_bready, irq} <= 2'b01;
      if (m_axi_bresp != 0) failed <= 1;
    end

    if (!aresetn) begin
      {s_axi_bvalid, s_axi_rvalid, irq, failed} <= '0;
      {m_axi_arvalid, m_axi_rready, m_axi_awvalid, m_axi_wvalid, m_axi_bready} <= '0;
    end
  end
endmodule
