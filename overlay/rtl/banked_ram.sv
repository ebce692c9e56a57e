// A RAM whose low address bits pick a bank. Each bank serves one read and one write a cycle, and
// the lowest-numbered port wins. The readers in OWN_COPY read a second copy of the data, and so meet
// only each other.
module banked_ram #(
    parameter int WIDTH = 1,
    parameter int ADDRESS_BITS = 2,
    parameter int BANKS = 2,
    parameter int READERS = 1,
    parameter int WRITERS = 1,
    parameter logic [READERS-1:0] OWN_COPY = '0,
    localparam int BANK_BITS = $clog2(BANKS),
    localparam int ROW_BITS = ADDRESS_BITS - BANK_BITS
) (
    input logic clk,

    input  logic [     READERS-1:0] read_valid,
    input  logic [ADDRESS_BITS-1:0] read_address[READERS],
    output logic [     READERS-1:0] read_granted,
    output logic [       WIDTH-1:0] read_data   [READERS],

    input  logic [     WRITERS-1:0] write_valid,
    input  logic [ADDRESS_BITS-1:0] write_address[WRITERS],
    input  logic [       WIDTH-1:0] write_data   [WRITERS],
    output logic [     WRITERS-1:0] write_granted,

    // Zeroes one row of every bank, while no port writes. An idle bank reads row 0, so that
    // clears the output registers too.
    input logic                wipe,
    input logic [ROW_BITS-1:0] wipe_row
);
  localparam int COPIES = OWN_COPY != '0 ? 2 : 1;

  logic [WIDTH-1:0] bank_data[COPIES][BANKS];

  for (genvar port = 0; port < READERS; port++) begin : g_reader
    logic [BANK_BITS-1:0] bank_read;
    always_comb begin
      read_granted[port] = read_valid[port];
      for (int other = 0; other < port; other++) begin
        if (read_valid[other] && OWN_COPY[other] == OWN_COPY[port] &&
            read_address[other][BANK_BITS-1:0] == read_address[port][BANK_BITS-1:0]) begin
          read_granted[port] = 1'b0;
        end
      end
    end
    always_ff @(posedge clk) bank_read <= read_address[port][BANK_BITS-1:0];
    assign read_data[port] = bank_data[OWN_COPY[port]][bank_read];
  end

  for (genvar port = 0; port < WRITERS; port++) begin : g_writer
    always_comb begin
      write_granted[port] = write_valid[port];
      for (int other = 0; other < port; other++) begin
        if (write_valid[other] &&
            write_address[other][BANK_BITS-1:0] == write_address[port][BANK_BITS-1:0]) begin
          write_granted[port] = 1'b0;
        end
      end
    end
  end

  for (genvar bank = 0; bank < BANKS; bank++) begin : g_bank
    logic [ROW_BITS-1:0] write_row;
    logic write;
    logic [$clog2(WRITERS+1)-1:0] writer;

    always_comb begin
      write = wipe;
      write_row = wipe_row;
      writer = '0;
      for (int port = WRITERS - 1; port >= 0; port--) begin
        if (write_valid[port] && write_address[port][BANK_BITS-1:0] == BANK_BITS'(bank)) begin
          write = 1'b1;
          write_row = write_address[port][ADDRESS_BITS-1:BANK_BITS];
          writer = $bits(writer)'(port);
        end
      end
    end

    wire [WIDTH-1:0] written = wipe ? '0 : write_data[32'(writer)];

    for (genvar copy = 0; copy < COPIES; copy++) begin : g_copy
      // The scoreboard keeps a word from being used in the cycle in which it is written.
      (* ram_style = "block", no_rw_check *) logic [WIDTH-1:0] rows[2**ROW_BITS];
      logic [ROW_BITS-1:0] read_row;

      always_comb begin
        read_row = '0;
        for (int port = READERS - 1; port >= 0; port--) begin
          if (read_valid[port] && OWN_COPY[port] == 1'(copy) &&
              read_address[port][BANK_BITS-1:0] == BANK_BITS'(bank)) begin
            read_row = read_address[port][ADDRESS_BITS-1:BANK_BITS];
          end
        end
      end

      always_ff @(posedge clk) begin
        if (write) rows[write_row] <= written;
        bank_data[copy][bank] <= rows[read_row];
      end
    end
  end
endmodule
