// Shares one half of the DMA master between two sources, which take turns, and makes their
// offsets into bus addresses.
module dma_requests (
    input logic clk,
    input logic rst,

    input  logic [31:0] base,
    input  logic [ 1:0] valid,
    output logic [ 1:0] ready,
    input  logic [1:0][15:0] offset,
    input  logic [1:0][11:0] words,

    output logic        request_valid,
    input  logic        request_ready,
    output logic [31:0] request_address,
    output logic [12:0] request_words,
    output logic        request_tag       // the source
);
  wire source = &valid ? !request_tag : valid[1];
  assign ready = request_valid || rst ? '0 : 2'b01 << source;

  always_ff @(posedge clk) begin
    if (request_valid) begin
      request_valid <= !request_ready;
    end else if (valid != '0) begin
      request_valid <= 1'b1;
      request_tag <= source;
      request_address <= base + 32'({offset[source], 3'b000});
      request_words <= 13'(words[source]);
    end
    if (rst) {request_valid, request_tag} <= '0;
  end
endmodule
