// y = a * b, a cycle later, on an ECP5. `a` is the wider operand, and `b` has at most 18 bits.
// A multiplier takes 18 bits of `a`. The rest takes another if one is SPARE, and else LUTs.
module registered_product #(
    parameter A_WIDTH = 18,
    parameter B_WIDTH = 18,
    parameter Y_WIDTH = 36,
    parameter SIGNED  = 0,
    parameter SPARE   = 0
) (
    input clk,
    input [A_WIDTH-1:0] a,
    input [B_WIDTH-1:0] b,
    output [Y_WIDTH-1:0] y
);
  localparam WIDE = A_WIDTH > 18;

  wire signed [A_WIDTH:0] whole_a = {SIGNED && a[A_WIDTH-1], a};
  wire signed [B_WIDTH:0] whole_b = {SIGNED && b[B_WIDTH-1], b};
  wire [17:0] low_a = whole_a, all_b = whole_b;
  wire signed [36:0] low;

  registered_multiplier #(SIGNED && !WIDE, SIGNED) low_part (clk, low_a, all_b, low);

  if (WIDE) begin : wide
    wire signed [A_WIDTH-18:0] rest = whole_a[A_WIDTH:18];
    logic signed [A_WIDTH+B_WIDTH-18:0] high;
    if (SPARE) begin : multiplied
      wire [17:0] high_a = rest;
      wire signed [36:0] product;
      registered_multiplier #(SIGNED, SIGNED) high_part (clk, high_a, all_b, product);
      assign high = product;
    end else begin : in_luts
      always @(posedge clk) high <= rest * whole_b;
    end
    assign y = low + (high <<< 18);
  end else begin : narrow
    assign y = low;
  end
endmodule

module registered_multiplier #(
    parameter A_SIGNED = 0,
    parameter B_SIGNED = 0
) (
    input clk,
    input [17:0] A,
    input [17:0] B,
    output [36:0] product
);
  wire [35:0] P;
  assign product = {(A_SIGNED || B_SIGNED) && P[35], P};

  MULT18X18D #(
      .REG_OUTPUT_CLK("CLK0")
  ) multiplier (
      .A0(A[0]), .A1(A[1]), .A2(A[2]), .A3(A[3]), .A4(A[4]), .A5(A[5]), .A6(A[6]), .A7(A[7]),
      .A8(A[8]), .A9(A[9]), .A10(A[10]), .A11(A[11]), .A12(A[12]), .A13(A[13]), .A14(A[14]),
      .A15(A[15]), .A16(A[16]), .A17(A[17]),
      .B0(B[0]), .B1(B[1]), .B2(B[2]), .B3(B[3]), .B4(B[4]), .B5(B[5]), .B6(B[6]), .B7(B[7]),
      .B8(B[8]), .B9(B[9]), .B10(B[10]), .B11(B[11]), .B12(B[12]), .B13(B[13]), .B14(B[14]),
      .B15(B[15]), .B16(B[16]), .B17(B[17]),
      .P0(P[0]), .P1(P[1]), .P2(P[2]), .P3(P[3]), .P4(P[4]), .P5(P[5]), .P6(P[6]), .P7(P[7]),
      .P8(P[8]), .P9(P[9]), .P10(P[10]), .P11(P[11]), .P12(P[12]), .P13(P[13]), .P14(P[14]),
      .P15(P[15]), .P16(P[16]), .P17(P[17]), .P18(P[18]), .P19(P[19]), .P20(P[20]), .P21(P[21]),
      .P22(P[22]), .P23(P[23]), .P24(P[24]), .P25(P[25]), .P26(P[26]), .P27(P[27]), .P28(P[28]),
      .P29(P[29]), .P30(P[30]), .P31(P[31]), .P32(P[32]), .P33(P[33]), .P34(P[34]), .P35(P[35]),
      .SIGNEDA(A_SIGNED != 0), .SIGNEDB(B_SIGNED != 0), .SOURCEA(1'b0), .SOURCEB(1'b0),
      .CLK0(clk), .CE0(1'b1), .RST0(1'b0)
  );
endmodule
