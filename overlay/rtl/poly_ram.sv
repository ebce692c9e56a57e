// The polynomial RAM with its ports. The NTT's come first, so that it is never refused.
module poly_ram
  import memory_pkg::*;
#(
    parameter int READERS  = 1,
    parameter int DECODERS = 2,
    parameter logic [READERS-1:0] OWN_COPY = '0
) (
    input logic clk,

    input  poly_read_t  reads  [READERS],
    output poly_reply_t replies[READERS],

    input  poly_write_t ntt_write,
    input  poly_write_t mac_write,
    output logic        mac_granted,

    // None of these writes in every cycle, so they share a port.
    input  poly_write_t                decoder_writes  [DECODERS],
    output logic        [DECODERS-1:0] decoder_grants,

    input logic                     wipe,
    input logic [POLY_ROW_BITS-1:0] wipe_row
);
  localparam int WRITERS = 3;

  logic [READERS-1:0] read_valid, read_granted;
  logic [POLY_ADDRESS_BITS-1:0] read_address[READERS], write_address[WRITERS];
  word_t read_data[READERS], write_data[WRITERS];
  logic [WRITERS-1:0] write_valid;
  logic decoder_granted, unused_ntt_granted;
  poly_write_t decoder_write;

  for (genvar port = 0; port < READERS; port++) begin : g_reader
    assign {read_valid[port], read_address[port]} = reads[port];
    assign replies[port] = {read_granted[port], read_data[port]};
  end

  port_arbiter #(
      .PORTS(DECODERS),
      .WIDTH($bits(poly_write_t))
  ) decoders (
      .requests(decoder_writes),
      .grants  (decoder_grants),
      .winner  (decoder_write),
      .granted (decoder_granted)
  );

  assign {write_valid[0], write_address[0], write_data[0]} = ntt_write;
  assign {write_valid[1], write_address[1], write_data[1]} = mac_write;
  assign {write_valid[2], write_address[2], write_data[2]} = decoder_write;

  banked_ram #(
      .WIDTH(WORD_BITS),
      .ADDRESS_BITS(POLY_ADDRESS_BITS),
      .BANKS(zqsig_config_pkg::BANKS),
      .READERS(READERS),
      .WRITERS(WRITERS),
      .OWN_COPY(OWN_COPY)
  ) ram (
      .write_granted({decoder_granted, mac_granted, unused_ntt_granted}),
      .*
  );
endmodule
