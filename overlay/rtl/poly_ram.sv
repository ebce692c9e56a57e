// The polynomial RAM. The low bits of an address pick a bank, which serves one read and one write
// a cycle. The lowest-numbered port wins, and port 0 is the NTT's, which is so never refused.
module poly_ram
  import memory_pkg::*;
#(
    parameter int READERS = 1,
    parameter int DECODERS = 1,
    // The NTT, mac, and the decoders. No decoder writes in every cycle, so they share one path.
    localparam int WRITERS = 2 + DECODERS
) (
    input logic clk,

    input  poly_read_t  reads  [READERS],
    output poly_reply_t replies[READERS],

    input  poly_write_t               writes[WRITERS],
    output logic        [WRITERS-1:0] write_grants,

    // Zeroes one row of every bank, while no port writes. An idle bank reads row 0, so that
    // clears the output registers too.
    input logic                     wipe,
    input logic [POLY_ROW_BITS-1:0] wipe_row
);
  localparam int BANKS = zqsig_config_pkg::BANKS, BANK_BITS = $clog2(BANKS);

  typedef logic [BANK_BITS-1:0] bank_t;
  typedef logic [POLY_ROW_BITS-1:0] row_t;

  word_t bank_data[BANKS];
  bank_t read_banks[READERS];
  row_t read_rows[READERS];

  for (genvar port = 0; port < READERS; port++) begin : g_reader
    logic granted;
    bank_t [POLY_READ_CYCLES-1:0] sources;

    assign {read_rows[port], read_banks[port]} = reads[port].address;
    assign replies[port] = {granted, bank_data[sources[POLY_READ_CYCLES-1]]};

    always_comb begin
      granted = reads[port].valid;
      for (int other = 0; other < port; other++) begin
        if (reads[other].valid && read_banks[other] == read_banks[port]) granted = 1'b0;
      end
    end

    always_ff @(posedge clk) sources <= {sources[POLY_READ_CYCLES-2:0], read_banks[port]};
  end

  // In the cycle after its grant, a write is steered to its bank.
  localparam int DECODER_BITS = DECODERS > 1 ? $clog2(DECODERS) : 1;
  logic [WRITERS-1:0] clear_ahead;
  bank_t write_banks[WRITERS];
  row_t write_rows[WRITERS];
  logic [WRITERS-1:0] was_blank;
  logic [DECODER_BITS-1:0] decoder;
  logic wiping;
  row_t wiped_row;

  for (genvar port = 0; port < WRITERS; port++) begin : g_writer
    assign write_banks[port] = writes[port].address[BANK_BITS-1:0];

    always_comb begin
      clear_ahead[port] = writes[port].valid;
      for (int other = 0; other < port && other < 2; other++) begin
        if (writes[other].valid && write_banks[other] == write_banks[port]) clear_ahead[port] = 1'b0;
      end
    end
    assign write_grants[port] = clear_ahead[port] &&
        (clear_ahead & WRITERS'((1 << port) - 1)) >> 2 == 0;

    always_ff @(posedge clk) begin
      write_rows[port] <= writes[port].address[POLY_ADDRESS_BITS-1:BANK_BITS];
      was_blank[port]  <= writes[port].blank;
    end
  end

  always_ff @(posedge clk) begin
    {wiping, wiped_row} <= {wipe, wipe_row};
    decoder <= DECODER_BITS'(DECODERS - 1);
    for (int i = DECODERS - 2; i >= 0; i--) if (clear_ahead[2+i]) decoder <= DECODER_BITS'(i);
  end

  word_t decoded;
  row_t decoded_row;
  wire unused_blanks = ^was_blank;  // only mac has them

  always_comb begin
    {decoded, decoded_row} = {writes[WRITERS-1].data, write_rows[WRITERS-1]};
    for (int i = 0; i < DECODERS - 1; i++) begin
      if (decoder == DECODER_BITS'(i)) {decoded, decoded_row} = {writes[2+i].data, write_rows[2+i]};
    end
  end

  for (genvar bank = 0; bank < BANKS; bank++) begin : g_bank
    enum logic [1:0] {NOBODY, NTT, MAC, DECODER} source;
    logic write;
    row_t write_row, read_row;
    word_t write_data;

    always_ff @(posedge clk) begin
      source <= NOBODY;
      for (int port = WRITERS - 1; port >= 0; port--) begin
        if (write_grants[port] && write_banks[port] == bank_t'(bank)) begin
          source <= port == 0 ? NTT : port == 1 ? MAC : DECODER;
        end
      end
      case (source)
        NTT: {write, write_row, write_data} <= {1'b1, write_rows[0], writes[0].data};
        MAC: {write, write_row, write_data} <= {!was_blank[1], write_rows[1], writes[1].data};
        DECODER: {write, write_row, write_data} <= {1'b1, decoded_row, decoded};
        default: {write, write_row, write_data} <= {wiping, wiped_row, word_t'(0)};
      endcase
    end

    always_comb begin
      read_row = '0;
      for (int port = READERS - 1; port >= 0; port--) begin
        if (reads[port].valid && read_banks[port] == bank_t'(bank)) read_row = read_rows[port];
      end
    end

    block_ram #(
        .WIDTH(WORD_BITS),
        .ROW_BITS(POLY_ROW_BITS)
    ) ram (
        .read_data(bank_data[bank]),
        .*
    );
  end
endmodule
