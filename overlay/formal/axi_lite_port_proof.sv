// axi_lite_port against any legal master: each access makes one pulse and gets one right answer.
module axi_lite_port_proof (
    input logic        clk,
    input logic        rst,
    input logic        s_axi_awvalid,
    input logic [11:0] s_axi_awaddr,
    input logic        s_axi_wvalid,
    input logic [31:0] s_axi_wdata,
    input logic [ 3:0] s_axi_wstrb,
    input logic        s_axi_bready,
    input logic        s_axi_arvalid,
    input logic [11:0] s_axi_araddr,
    input logic        s_axi_rready,
    input logic [31:0] read_data
);
  logic s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid, write, read;
  logic [1:0] s_axi_bresp, s_axi_rresp;
  logic [11:0] write_address, read_address;
  logic [31:0] s_axi_rdata, write_data;

  axi_lite_port dut (.*);

  logic running = 1'b0;
  always_ff @(posedge clk) running <= 1'b1;
  always_comb assume (running || rst);

  handshake_rules #(12, 1) aw (clk, rst, s_axi_awvalid, s_axi_awready, s_axi_awaddr);
  handshake_rules #(36, 1) w (clk, rst, s_axi_wvalid, s_axi_wready, {s_axi_wdata, s_axi_wstrb});
  handshake_rules #(2, 0) b (clk, rst, s_axi_bvalid, s_axi_bready, s_axi_bresp);
  handshake_rules #(12, 1) ar (clk, rst, s_axi_arvalid, s_axi_arready, s_axi_araddr);
  handshake_rules #(34, 0) r (clk, rst, s_axi_rvalid, s_axi_rready, {s_axi_rdata, s_axi_rresp});

  logic write_taken, read_taken;
  assign write_taken = s_axi_awvalid && s_axi_awready;
  assign read_taken  = s_axi_arvalid && s_axi_arready;

  logic write_owed, was_whole, write_waited, read_owed, just_read;
  logic [31:0] value;

  always_ff @(posedge clk) begin
    write_owed <= write_taken || (write_owed && !s_axi_bready);
    if (write_taken) was_whole <= &s_axi_wstrb;
    write_waited <= s_axi_awvalid && s_axi_wvalid && !write_taken && !write_owed;
    read_owed <= read_taken || (read_owed && !(s_axi_rvalid && s_axi_rready));
    just_read <= read_taken;
    if (just_read) value <= read_data;
    if (rst) {write_owed, write_waited, read_owed, just_read} <= '0;
  end

  always_comb begin
    if (!rst) begin
      assert (write_taken == (s_axi_wvalid && s_axi_wready));
      assert (write_taken == write_waited);
      assert (!(write_taken && write_owed));
      assert (write == (write_taken && &s_axi_wstrb));
      if (write) assert (write_address == s_axi_awaddr && write_data == s_axi_wdata);
      assert (s_axi_bvalid == write_owed);
      if (s_axi_bvalid) assert (s_axi_bresp == (was_whole ? 2'b00 : 2'b10));

      assert (s_axi_arready == !read_owed);
      assert (read == read_taken);
      if (read) assert (read_address == s_axi_araddr);
      assert (s_axi_rvalid == (read_owed && !just_read));
      if (s_axi_rvalid) assert (s_axi_rdata == value && s_axi_rresp == 2'b00);

      cover (write && read);
      cover (s_axi_bvalid && s_axi_bready && s_axi_bresp != 2'b00);
      cover (s_axi_rvalid && s_axi_rready && r.stalled && s_axi_rdata != read_data);
      cover (w.stalled && !s_axi_awvalid);

`ifdef LEMMAS
      assert (dut.fetching == just_read && (read_owed || !just_read));
      assert (s_axi_awready == write_waited);
`endif
    end
  end
endmodule
