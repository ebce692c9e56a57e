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

    input logic                     wipe,
    input logic [BYTE_ROW_BITS-1:0] wipe_row
);
  logic read_valid, read_granted, write_valid, write_granted;
  logic [READERS-1:0] read_grants;
  byte_address_t read_address[1], write_address[1];
  logic [63:0] read_data[1], write_data[1];
  byte_read_t  read;
  byte_write_t write;

  port_arbiter #(
      .PORTS(READERS),
      .WIDTH($bits(byte_read_t))
  ) readers (
      .requests(reads),
      .grants  (read_grants),
      .winner  (read),
      .granted (read_granted)
  );

  port_arbiter #(
      .PORTS(WRITERS),
      .WIDTH($bits(byte_write_t))
  ) writers (
      .requests(writes),
      .grants  (write_grants),
      .winner  (write),
      .granted (write_granted)
  );

  assign {read_valid, read_address[0]} = read;
  assign {write_valid, write_address[0], write_data[0]} = write;

  for (genvar port = 0; port < READERS; port++) begin : g_reader
    assign replies[port] = {read_grants[port], read_data[0]};
  end

  banked_ram #(
      .WIDTH(64),
      .ADDRESS_BITS(BYTE_ADDRESS_BITS),
      .BANKS(BYTE_BANKS)
  ) ram (
      .*
  );
endmodule
