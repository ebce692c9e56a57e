// The claims of hls/ntt/modular*.hpp, for every operand in range. A new one enters on each cycle.
//
// Each congruence is an equation with a witness quotient, which spares the solver a division.
// A wrong witness could only make a proof fail. In 64 bits, nothing here overflows.
module reductions_proof #(
    parameter string FUNCTION = ""
) (
    input logic        clk,
    input logic        rst,
    input logic [63:0] in,
    input logic        in_vld
);
  typedef logic signed [63:0] number_t;
  localparam number_t ONE = 1, Q = 8380417;

  struct packed {
    logic signed [31:0] montgomery512, non_negative, near_zero, fold_product, montgomery_step;
    logic signed [47:0] operand;
  } out;
  logic out_vld;

  zq_reductions dut (
      .wipe     (1'b0),
      .in_rdy   (),
      .out_rdy  (1'b1),
      .out_delay(),
      .*
  );

  logic running = 1'b0;
  always_ff @(posedge clk) running <= 1'b1;
  always_comb assume (running || rst);

  // Ranges include both ends. The claim is: result << shift == x - quotient * q.
  number_t x, x_min, x_max, result, result_min, result_max, quotient, folded, remainder;
  number_t parts[4];  // of the quotient
  int shift;
  assign x = number_t'(out.operand);

  if (FUNCTION == "montgomery_step") begin : montgomery_step
    assign {x_min, x_max} = {-3 * (ONE << 39), 3 * (ONE << 39)};
    assign {result_min, result_max} = {(x >>> 13) - (ONE << 23) + 1, x >>> 13};
    assign result = number_t'(out.montgomery_step);
    assign shift = 13;
    assign parts = '{0: 64'(x[12:0]), default: 0};
  end else if (FUNCTION == "fold_product") begin : fold_product
    logic [11:0] digits;
    assign digits = 12'(x[45:43]) + 12'(x[42:33]) + 12'(x[32:23]) + 12'(x[22:13]);
    assign {x_min, x_max} = {number_t'(0), (ONE << 46) - 1};
    assign {result_min, result_max} = {-(ONE << 23) - (ONE << 14) + 1, (ONE << 23) + (ONE << 15) - 1};
    assign result = number_t'(out.fold_product);
    assign shift = 0;
    assign parts = '{64'(x[45:23]), 64'(x[45:33]), 64'(x[45:43]), 64'(digits[11:10])};
  end else if (FUNCTION == "near_zero") begin : near_zero
    assign {x_min, x_max} = {-(ONE << 25), (ONE << 25) - 1};
    assign {result_min, result_max} = {-(ONE << 22) - (ONE << 15), (ONE << 22) + (ONE << 15) - 1};
    assign result = number_t'(out.near_zero);
    assign shift = 0;
    assign parts = '{0: (x + (ONE << 22)) >>> 23, default: 0};
  end else if (FUNCTION == "non_negative") begin : non_negative
    assign {x_min, x_max} = {-Q, Q - 1};
    assign {result_min, result_max} = {number_t'(0), Q - 1};
    assign result = number_t'(out.non_negative);
    assign shift = 0;
    assign parts = '{0: x < 0 ? -1 : 0, default: 0};
  end else if (FUNCTION == "montgomery512") begin : montgomery512
    logic signed [17:0] low_quotient;
    assign low_quotient = x[17:0] - (x[17:0] << 12) - (x[17:0] << 13);
    assign {x_min, x_max} = {-15 * (ONE << 31), 15 * (ONE << 31)};
    assign {result_min, result_max} = {(x >>> 18) - 6144, (x >>> 18) + 6145};
    assign result = number_t'(out.montgomery512);
    assign shift = 18;
    assign parts = '{0: number_t'(low_quotient), default: 0};
  end else begin : unknown
    $error("no such function");
  end

  // remainder = x - quotient * q. Taking off a part at a time is what lets the solver finish.
  assign quotient = parts[0] + (parts[1] + parts[2]) + parts[3];
  always_comb begin
    folded = x;
    for (int i = 0; i < 4; i++) folded = folded - (parts[i] << 23) + (parts[i] << 13);
    remainder = folded - quotient;
    // 12289 = 2^14 - 2^12 + 1, summed in the order in which reductions_shifts.v does.
    if (FUNCTION == "montgomery512")
      remainder = x + (-quotient + (quotient << 12) - (quotient << 14));
  end

  always_comb begin
    if (!rst && out_vld && x_min <= x && x <= x_max) begin
      congruent : assert (result << shift == remainder);
      bounded : assert (result_min <= result && result <= result_max);
      cover (x == x_min);
      cover (x == x_max);
    end
  end
endmodule
