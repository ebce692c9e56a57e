// A note for each of up to 8 bursts in flight, oldest first.
// The user pushes only when it is not full, and pops only when it is not empty.
module axi_burst_queue #(
    parameter int WIDTH = 1
) (
    input  logic             clk,
    input  logic             rst,
    input  logic             push,
    input  logic [WIDTH-1:0] newest,
    input  logic             pop,
    output logic [WIDTH-1:0] oldest,
    output logic             empty,
    output logic             full
);
  (* ram_style = "distributed" *) logic [WIDTH-1:0] notes[8];
  logic [3:0] head, tail;  // the top bit counts laps, to tell full from empty

  assign oldest = notes[head[2:0]];
  assign empty  = head == tail;
  assign full   = head == (tail ^ 4'b1000);

  always_ff @(posedge clk) begin
    if (push) notes[tail[2:0]] <= newest;
    if (push) tail <= tail + 4'd1;
    if (pop) head <= head + 4'd1;
    if (rst) {head, tail} <= '0;
  end
endmodule
