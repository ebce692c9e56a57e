// axi_reader against any legal AXI3 slave, with stalls, bad responses, aborts and resets anywhere.
module axi_reader_proof (
    input logic        clk,
    input logic        rst,
    input logic        request_valid,
    input logic [31:0] request_address,
    input logic [12:0] request_words,
    input logic        request_tag,
    input logic        data_ready,
    input logic        aborts,
    input logic        m_axi_arready,
    input logic        m_axi_rvalid,
    input logic [63:0] m_axi_rdata,
    input logic [ 1:0] m_axi_rresp,
    input logic        m_axi_rlast
);
  logic request_ready, data_valid, data_tag, data_last, error, idle, m_axi_arvalid, m_axi_rready;
  logic [63:0] data;
  logic [31:0] m_axi_araddr;
  logic [3:0] m_axi_arlen, m_axi_arcache;
  logic [2:0] m_axi_arsize, m_axi_arprot;
  logic [1:0] m_axi_arburst;

  axi_reader dut (
      .abort   (aborts),
      .coherent(1'b1),
      .*
  );

  logic running = 1'b0;
  always_ff @(posedge clk) running <= 1'b1;
  always_comb assume (running || rst);

  logic [3:0] unused_started, accepted, ended;
  logic [7:0][3:0] lens;
  logic [7:0] tags, finals;
  logic given_up, finished, beat, bad_response;

  assign beat = m_axi_rvalid && m_axi_rready;
  assign bad_response = beat && m_axi_rresp != 2'b00;

  burst_rules ar (
      .valid      (m_axi_arvalid),
      .ready      (m_axi_arready),
      .address    (m_axi_araddr),
      .len        (m_axi_arlen),
      .size       (m_axi_arsize),
      .burst      (m_axi_arburst),
      .cache      (m_axi_arcache),
      .prot       (m_axi_arprot),
      .oldest_ends(beat && m_axi_rlast),
      .abort      (aborts),
      .started    (unused_started),
      .*
  );
  handshake_rules #(67, 1) r (
      clk, rst, m_axi_rvalid, m_axi_rready, {m_axi_rdata, m_axi_rresp, m_axi_rlast}
  );
  handshake_rules #(66, 0) out (
      clk, rst, data_valid, data_ready || aborts, {data, data_tag, data_last}
  );

  logic [3:0] beats_read;
  logic word_owed, aborted_once;
  logic [65:0] word;

  always_ff @(posedge clk) begin
    if (beat) beats_read <= m_axi_rlast ? '0 : beats_read + 4'd1;
    if (data_ready || aborts) word_owed <= 1'b0;
    if (beat && !bad_response && !given_up) begin
      word_owed <= 1'b1;
      word <= {m_axi_rdata, tags[ended[2:0]], finals[ended[2:0]] && m_axi_rlast};
    end
    if (aborts && !finished) aborted_once <= 1'b1;
    if (rst) {beats_read, word_owed, aborted_once} <= '0;
  end

  always_comb begin
    if (!rst) begin
      if (m_axi_rvalid) begin
        assume (accepted != ended && m_axi_rlast == (beats_read == lens[ended[2:0]]));
      end

      assert (data_valid == word_owed);
      if (data_valid) assert ({data, data_tag, data_last} == word);
      if (!data_valid) assert (data == '0);
      assert (idle == (finished && !word_owed));
      if (!data_valid || data_ready) assert (m_axi_rready);

      // A word a cycle from one request into the next, and a good request after an abort.
      cover (data_valid && data_last && beat && !bad_response && !given_up);
      cover (aborted_once && data_valid && data_last);
    end
  end
endmodule
