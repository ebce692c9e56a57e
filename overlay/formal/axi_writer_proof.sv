// axi_writer against any legal AXI3 slave, with stalls, bad responses, aborts and resets anywhere.
module axi_writer_proof (
    input logic        clk,
    input logic        rst,
    input logic        request_valid,
    input logic [31:0] request_address,
    input logic [12:0] request_words,
    input logic        data_valid,
    input logic [63:0] data,
    input logic        aborts,
    input logic        m_axi_awready,
    input logic        m_axi_wready,
    input logic        m_axi_bvalid,
    input logic [ 1:0] m_axi_bresp
);
  logic request_ready, data_ready, done, error, idle;
  logic m_axi_awvalid, m_axi_wvalid, m_axi_wlast, m_axi_bready;
  logic [63:0] m_axi_wdata;
  logic [31:0] m_axi_awaddr;
  logic [7:0] m_axi_wstrb;
  logic [3:0] m_axi_awlen, m_axi_awcache;
  logic [2:0] m_axi_awsize, m_axi_awprot;
  logic [1:0] m_axi_awburst;

  axi_writer dut (
      .abort   (aborts),
      .coherent(1'b1),
      .*
  );

  logic running = 1'b0;
  always_ff @(posedge clk) running <= 1'b1;
  always_comb assume (running || rst);

  logic [3:0] started, accepted, ended;
  logic [7:0][3:0] lens;
  logic [7:0] unused_tags, finals;
  logic given_up, finished, answered, bad_response;

  assign answered = m_axi_bvalid && m_axi_bready;
  assign bad_response = answered && m_axi_bresp != 2'b00;

  burst_rules aw (
      .request_tag(1'b0),
      .valid      (m_axi_awvalid),
      .ready      (m_axi_awready),
      .address    (m_axi_awaddr),
      .len        (m_axi_awlen),
      .size       (m_axi_awsize),
      .burst      (m_axi_awburst),
      .cache      (m_axi_awcache),
      .prot       (m_axi_awprot),
      .oldest_ends(answered),
      .abort      (aborts),
      .tags       (unused_tags),
      .*
  );
  handshake_rules #(73, 0) w (
      clk, rst, m_axi_wvalid, m_axi_wready, {m_axi_wdata, m_axi_wstrb, m_axi_wlast}
  );
  handshake_rules #(2, 1) b (clk, rst, m_axi_bvalid, m_axi_bready, m_axi_bresp);

  logic [3:0] sent, beats_sent;  // bursts whose data is all sent, and beats of the next
  logic [3:0] filled;  // as `sent`, but counting a last beat that is still on offer
  logic word_taken, filler_due, done_due, aborted_once, room;
  logic [63:0] word;

  assign filled = sent + 4'(m_axi_wvalid && m_axi_wlast);
  assign room   = filled != started && (!m_axi_wvalid || m_axi_wready);

  always_ff @(posedge clk) begin
    if (m_axi_wvalid && m_axi_wready) begin
      beats_sent <= m_axi_wlast ? '0 : beats_sent + 4'd1;
      sent <= filled;
    end
    word_taken <= data_valid && data_ready;
    word <= data;
    filler_due <= room && given_up;
    done_due <= answered && finals[ended[2:0]] && !bad_response && !given_up;
    if (aborts && !finished) aborted_once <= 1'b1;
    if (rst) {sent, beats_sent, word_taken, filler_due, done_due, aborted_once} <= '0;
  end

  always_comb begin
    if (!rst) begin
      if (m_axi_bvalid) assume (accepted != ended && sent != ended);

      // Each burst gets just its beats, whether or not its address has been taken.
      if (m_axi_wvalid) assert (sent != started && m_axi_wlast == (beats_sent == lens[sent[2:0]]));
      assert (data_ready == (room && !given_up));
      if (!w.stalled) assert (m_axi_wvalid == (word_taken || filler_due));
      if (word_taken) assert (m_axi_wdata == word && m_axi_wstrb == 8'hff);
      if (filler_due) assert (m_axi_wstrb == '0);
      if (!m_axi_wvalid || m_axi_wstrb == '0) assert (m_axi_wdata == '0);
      assert (m_axi_bready && done == done_due && idle == finished);
      if (idle) assert (!m_axi_wvalid);

      // A word a cycle from one request into the next; data ahead of its address; a request that
      // is done after an abort.
      cover (m_axi_wvalid && m_axi_wlast && finals[sent[2:0]] && data_valid && data_ready);
      cover (sent == started && accepted != started);
      cover (aborted_once && done);

`ifdef LEMMAS
      assert (4'(sent - ended) <= 4'(started - ended));
      assert (dut.unfilled.tail == started && dut.unfilled.head == filled);
      assert (dut.beats_filled == (m_axi_wvalid && m_axi_wlast ? '0 : beats_sent + 4'(m_axi_wvalid)));
      assert (beats_sent <= (sent == started ? '0 : lens[sent[2:0]]));
      for (int n = 0; n < 8; n++) begin
        if ({1'b0, 3'(n) - ended[2:0]} < 4'(started - ended)) begin
          assert (dut.unfilled.notes[n] == lens[n]);
        end
      end
`endif
    end
  end
endmodule
