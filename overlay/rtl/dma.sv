// The AXI master, shared by the list fetcher and the load and store units.
module dma
  import memory_pkg::*;
(
    input logic                 clk,
    input logic                 rst,
    input logic                 halt,
    input zqsig_pkg::base_reg_t base,

    input  logic        fetch_request_valid,
    output logic        fetch_request_ready,
    input  logic [15:0] fetch_offset,
    input  logic [ 4:0] fetch_words,
    output logic        fetch_valid,          // of load_beat

    input  logic                load_request_valid,
    output logic                load_request_ready,
    input  logic         [15:0] load_offset,
    input  logic         [11:0] load_words,
    output logic                load_valid,
    input  logic                load_ready,
    output string_beat_t        load_beat,

    input  logic        store_request_valid,
    output logic        store_request_ready,
    input  logic [15:0] store_offset,
    input  logic [11:0] store_words,
    input  logic        store_valid,
    output logic        store_ready,
    input  logic [63:0] store_bytes,
    output logic        store_done,

    output logic bus_error,
    output logic bus_idle,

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
    input  logic        m_axi_rlast,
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
  // Index 0 reads, and index 1 writes.
  logic [1:0] request_valid, request_ready, request_tag, errors, idle;
  logic [31:0] request_address[2];
  logic [12:0] request_words[2];
  logic word_valid, for_load, unused_ready;

  wire unused_bits = ^{request_tag[1], base};
  wire coherent = base.coherent;
  assign fetch_valid = word_valid && !for_load;
  assign load_valid = word_valid && for_load;
  assign bus_error = errors != '0;
  assign bus_idle = &idle;

  dma_requests reads (
      .clk,
      .rst            (halt),
      .base           ({base.line, 5'd0}),
      .valid          ({load_request_valid, fetch_request_valid}),
      .ready          ({load_request_ready, fetch_request_ready}),
      .offset         ({load_offset, fetch_offset}),
      .words          ({load_words, 12'(fetch_words)}),
      .request_valid  (request_valid[0]),
      .request_ready  (request_ready[0]),
      .request_address(request_address[0]),
      .request_words  (request_words[0]),
      .request_tag    (request_tag[0])
  );

  dma_requests writes (
      .clk,
      .rst            (halt),
      .base           ({base.line, 5'd0}),
      .valid          ({1'b0, store_request_valid}),
      .ready          ({unused_ready, store_request_ready}),
      .offset         ({2{store_offset}}),
      .words          ({2{store_words}}),
      .request_valid  (request_valid[1]),
      .request_ready  (request_ready[1]),
      .request_address(request_address[1]),
      .request_words  (request_words[1]),
      .request_tag    (request_tag[1])
  );

  axi_reader reader (
      .request_valid  (request_valid[0]),
      .request_ready  (request_ready[0]),
      .request_address(request_address[0]),
      .request_words  (request_words[0]),
      .request_tag    (request_tag[0]),
      .data_valid     (word_valid),
      .data_ready     (load_ready || !for_load),
      .data           (load_beat.bytes),
      .data_tag       (for_load),
      .data_last      (load_beat.last),
      .error          (errors[0]),
      .abort          (halt),
      .idle           (idle[0]),
      .*
  );

  axi_writer writer (
      .request_valid  (request_valid[1]),
      .request_ready  (request_ready[1]),
      .request_address(request_address[1]),
      .request_words  (request_words[1]),
      .data_valid     (store_valid),
      .data_ready     (store_ready),
      .data           (store_bytes),
      .done           (store_done),
      .error          (errors[1]),
      .abort          (halt),
      .idle           (idle[1]),
      .*
  );
endmodule
