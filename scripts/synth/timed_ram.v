// Yosys has no delays for single-port LUT RAMs, and would not see a path through one. For timing
// alone, each is replaced by the dual-port RAM of its depth, with both ports on one address.
module RAM32X1S (output O, input A0, A1, A2, A3, A4, D, WCLK, WE);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  RAM32X1D _TECHMAP_REPLACE_ (
      .DPO(O), .A0(A0), .A1(A1), .A2(A2), .A3(A3), .A4(A4), .D(D), .WCLK(WCLK), .WE(WE),
      .DPRA0(A0), .DPRA1(A1), .DPRA2(A2), .DPRA3(A3), .DPRA4(A4));
endmodule

module RAM64X1S (output O, input A0, A1, A2, A3, A4, A5, D, WCLK, WE);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  RAM64X1D _TECHMAP_REPLACE_ (
      .DPO(O), .A0(A0), .A1(A1), .A2(A2), .A3(A3), .A4(A4), .A5(A5), .D(D), .WCLK(WCLK), .WE(WE),
      .DPRA0(A0), .DPRA1(A1), .DPRA2(A2), .DPRA3(A3), .DPRA4(A4), .DPRA5(A5));
endmodule

module RAM128X1S (output O, input A0, A1, A2, A3, A4, A5, A6, D, WCLK, WE);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  wire [6:0] a = {A6, A5, A4, A3, A2, A1, A0};
  RAM128X1D _TECHMAP_REPLACE_ (.DPO(O), .A(a), .DPRA(a), .D(D), .WCLK(WCLK), .WE(WE));
endmodule

module RAM256X1S (output O, input [7:0] A, input D, WCLK, WE);
  parameter INIT = 0, IS_WCLK_INVERTED = 0;
  wire half;
  RAM128X1D _TECHMAP_REPLACE_ (.DPO(half), .A(A[6:0]), .DPRA(A[6:0]), .D(D), .WCLK(WCLK), .WE(WE));
  MUXF8 halves (.O(O), .I0(half), .I1(half), .S(A[7]));
endmodule
