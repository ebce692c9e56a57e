// The byte RAM: one read and one write a cycle, shared among the units. Lower ports win.
module byte_ram
  import memory_pkg::*;
#(
    parameter int READERS = 2,
    parameter int WRITERS = 2
) (
    input logic clk,

    input  byte_read_t  reads  [READERS],
    output byte_reply_t replies[READERS],

    input  byte_write_t               writes[WRITERS],
    output logic        [WRITERS-1:0] write_grants,

    // Zeroes one row of every bank, while no port writes. With no reader every bank reads row 0,
    // so that clears the output registers too.
    input logic                     wipe,
    input logic [BYTE_ROW_BITS-1:0] wipe_row
);
  localparam int BANK_BITS = BYTE_ADDRESS_BITS - BYTE_ROW_BITS, BANKS = 2 ** BANK_BITS;
  localparam int WRITER_BITS = $clog2(WRITERS + 1);

  logic [READERS-1:0] asking;
  byte_address_t read_address;
  logic [BYTE_READ_CYCLES-2:0][BANK_BITS-1:0] read_banks;
  logic [63:0] bank_data[BANKS], read_data;

  for (genvar port = 0; port < READERS; port++) begin : g_reader
    assign asking[port] = reads[port].valid;
    assign replies[port] = {asking[port] && (asking & READERS'((1 << port) - 1)) == 0, read_data};
  end

  always_comb begin
    read_address = '0;
    for (int port = READERS - 1; port >= 0; port--) begin
      if (asking[port]) read_address = reads[port].address;
    end
  end

  always_ff @(posedge clk) begin
    read_banks <= {read_banks[BYTE_READ_CYCLES-3:0], read_address[BANK_BITS-1:0]};
    read_data  <= bank_data[read_banks[BYTE_READ_CYCLES-2]];
  end

  // In the cycle after its grant, a write is steered to the banks. Writer WRITERS is the wipe.
  logic [WRITERS-1:0] offering;
  logic [WRITER_BITS-1:0] writer;
  logic [WRITERS:0] blanks;
  byte_address_t addresses[WRITERS+1];
  logic [63:0] words[WRITERS+1], write_data;
  logic [BYTE_ROW_BITS-1:0] write_row;

  for (genvar port = 0; port < WRITERS; port++) begin : g_writer
    assign offering[port] = writes[port].valid;
    assign write_grants[port] = offering[port] && (offering & WRITERS'((1 << port) - 1)) == 0;
    assign words[port] = writes[port].data;
  end
  assign words[WRITERS] = '0;

  wire byte_address_t write_address = addresses[writer];

  always_ff @(posedge clk) begin
    writer <= WRITER_BITS'(WRITERS);
    {blanks[WRITERS], addresses[WRITERS]} <= {!wipe, wipe_row, BANK_BITS'(0)};
    for (int port = WRITERS - 1; port >= 0; port--) begin
      if (offering[port]) writer <= WRITER_BITS'(port);
      {blanks[port], addresses[port]} <= {writes[port].blank, writes[port].address};
    end
    write_row  <= write_address[BYTE_ADDRESS_BITS-1:BANK_BITS];
    write_data <= words[writer];
  end

  for (genvar bank = 0; bank < BANKS; bank++) begin : g_bank
    logic write;

    always_ff @(posedge clk) begin
      write <= !blanks[writer] &&
          (writer == WRITER_BITS'(WRITERS) || write_address[BANK_BITS-1:0] == BANK_BITS'(bank));
    end

    block_ram #(
        .WIDTH(64),
        .ROW_BITS(BYTE_ROW_BITS)
    ) ram (
        .read_row (read_address[BYTE_ADDRESS_BITS-1:BANK_BITS]),
        .read_data(bank_data[bank]),
        .*
    );
  end
endmodule
