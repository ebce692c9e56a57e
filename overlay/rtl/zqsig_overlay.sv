// The coprocessor: AXI-Lite registers in, a 64-bit AXI3 master out, and one interrupt.
module zqsig_overlay
  import memory_pkg::*;
  import sequencer_pkg::*;
  import zqsig_pkg::*;
(
    input logic aclk,
    input logic aresetn,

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
    input  logic [ 1:0] m_axi_bresp,

    output logic irq,

    // For a simulator or a logic analyser. While `active` is low, nothing that matters changes until
    // the next register access. The others are indexed by enum unit.
    output logic        active,
    output logic [15:0] unit_busy,
    output logic [15:0] unit_stall
);
  wire clk = aclk;
  wire rst = !aresetn;

  logic write, read, wipe_written, submit_written, event_read;
  logic [11:0] write_address, read_address;
  logic [31:0] write_data, read_data;
  submit_reg_t submission;
  base_reg_t base;
  window_reg_t window;
  event_reg_t next_event;

  logic submit, cancel, halt, bad_command, bad_address, starving, sequencer_idle;
  logic barrier_valid, barrier_ready, report_valid, report_ready, verdict_valid;
  logic [63:0] barrier, unit_command[UNITS];
  logic [UNITS-1:0] unit_push, unit_room, unit_done, unit_idle, busy, stalled;
  report_t report;

  logic wipe_wanted, wipe_restart, wipe_done, wipe_polys, wipe_bytes, wiping_all;
  logic scrub, scrub_store, was_reset;
  logic [POLY_ROW_BITS-1:0] poly_row;
  logic [BYTE_ROW_BITS-1:0] byte_row;

  logic fetch_request_valid, fetch_request_ready, fetch_valid, bus_error, bus_idle;
  logic load_request_valid, load_request_ready, load_valid, load_ready;
  logic store_request_valid, store_request_ready, store_valid, store_ready, store_done;
  logic [15:0] fetch_offset, load_offset, store_offset;
  logic [4:0] fetch_words;
  logic [11:0] load_words, store_words;
  logic [63:0] store_bytes;
  string_beat_t load_beat;

  wire unused_fields = ^submission;
  wire working = !sequencer_idle || !bus_idle || wipe_wanted;
  assign unit_busy  = 16'({wipe_wanted, busy});
  assign unit_stall = 16'(stalled);

  // A sponge or a decoder may run on for a while after its command is done.
  logic [6:0] quiet_cycles;
  assign active = !quiet_cycles[6];

  always_ff @(posedge clk) begin
    was_reset <= rst;
    irq <= next_event.kind != EVENT_KIND_NONE;
    if (active) quiet_cycles <= quiet_cycles + 1'b1;
    if (rst || working || write || event_read) quiet_cycles <= '0;
  end

  axi_lite_port register_port (.*);

  registers #(
      .COUNTED(UNITS + 1)
  ) registers (
      .busy   (unit_busy[UNITS:0]),
      .stalled(unit_stall[UNITS:0]),
      .*
  );

  job_control job_control (
      .cancel_written(submission.cancel),
      .*
  );

  wiper wiper (
      .restart    (wipe_restart),
      .wanted     (wipe_wanted),
      .everything (wiping_all),
      .ntt512_busy(busy[UNIT_NTT512]),
      .stores_idle(unit_idle[UNIT_STORE]),
      .extent     (barrier),
      .done       (wipe_done),
      .*
  );

  sequencer sequencer (
      .rst           (was_reset),
      .submit_offset (submission.offset),
      .submit_count  (submission.count),
      .idle          (sequencer_idle),
      .request_valid (fetch_request_valid),
      .request_ready (fetch_request_ready),
      .request_offset(fetch_offset),
      .request_words (fetch_words),
      .in_valid      (fetch_valid),
      .in_command    (load_beat.bytes),
      .unit_busy     (busy),
      .unit_stalled  (stalled),
      .*
  );

  dma dma (.*);

  datapath datapath (.*);
endmodule
