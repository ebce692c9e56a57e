// An AXI-Lite slave that turns each access into a one-cycle pulse for the register file.
module axi_lite_port (
    input logic clk,
    input logic rst,

    input  logic        s_axi_awvalid,
    output logic        s_axi_awready,
    input  logic [11:0] s_axi_awaddr,
    input  logic        s_axi_wvalid,
    output logic        s_axi_wready,
    input  logic [31:0] s_axi_wdata,
    input  logic [ 3:0] s_axi_wstrb,
    output logic        s_axi_bvalid,
    input  logic        s_axi_bready,
    output logic [ 1:0] s_axi_bresp,
    input  logic        s_axi_arvalid,
    output logic        s_axi_arready,
    input  logic [11:0] s_axi_araddr,
    output logic        s_axi_rvalid,
    input  logic        s_axi_rready,
    output logic [31:0] s_axi_rdata,
    output logic [ 1:0] s_axi_rresp,

    // Address and data are good only during the pulse. A write of part of a register gives no
    // pulse and is answered SLVERR.
    output logic        write,
    output logic [11:0] write_address,
    output logic [31:0] write_data,

    // One pulse for each read; read_data is sampled on the cycle after it.
    output logic        read,
    output logic [11:0] read_address,
    input  logic [31:0] read_data
);
  localparam logic [1:0] OKAY = 2'b00, SLVERR = 2'b10;

  // The master holds address and data until both are taken, so neither needs a register.
  logic write_waiting;
  assign write_waiting = s_axi_awvalid && s_axi_wvalid && !s_axi_awready && !s_axi_bvalid;
  assign s_axi_wready  = s_axi_awready;
  assign write_address = s_axi_awaddr;
  assign write_data    = s_axi_wdata;

  always_ff @(posedge clk) begin
    s_axi_awready <= write_waiting;
    write <= write_waiting && &s_axi_wstrb;
    s_axi_bvalid <= s_axi_awready || (s_axi_bvalid && !s_axi_bready);
    if (s_axi_awready) s_axi_bresp <= write ? OKAY : SLVERR;
    if (rst) {s_axi_awready, write, s_axi_bvalid} <= '0;
  end

  logic fetching;
  assign s_axi_arready = !fetching && !s_axi_rvalid;
  assign s_axi_rresp = OKAY;
  assign read = s_axi_arvalid && s_axi_arready;
  assign read_address = s_axi_araddr;

  always_ff @(posedge clk) begin
    fetching <= read;
    s_axi_rvalid <= fetching || (s_axi_rvalid && !s_axi_rready);
    if (fetching) s_axi_rdata <= read_data;
    if (rst) {fetching, s_axi_rvalid} <= '0;
  end
endmodule
