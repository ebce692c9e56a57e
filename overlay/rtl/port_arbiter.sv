// Lets several units share one RAM port. The lowest-numbered wins.
module port_arbiter #(
    parameter int PORTS = 2,
    parameter int WIDTH = 2   // of a request, whose top bit is `valid`
) (
    input  logic [WIDTH-1:0] requests[PORTS],
    output logic [PORTS-1:0] grants,
    output logic [WIDTH-1:0] winner,
    input  logic             granted
);
  always_comb begin
    winner = requests[PORTS-1];
    grants = PORTS'(granted) << (PORTS - 1);
    for (int port = PORTS - 2; port >= 0; port--) begin
      if (requests[port][WIDTH-1]) begin
        winner = requests[port];
        grants = PORTS'(granted) << port;
      end
    end
  end
endmodule
