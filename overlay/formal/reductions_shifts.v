// For the proofs alone: a product by a constant becomes a sum of shifts, in the fewest signed
// digits. -12289 has three of those where it has thirty ones, and the solver needs that.
(* techmap_celltype = "$mul" *)
module product_by_constant (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  parameter [B_WIDTH-1:0] _TECHMAP_CONSTMSK_B_ = 0, _TECHMAP_CONSTVAL_B_ = 0;
  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  output reg [Y_WIDTH-1:0] Y;

  // Modulo 2^Y_WIDTH, signs do not matter once the operands are as wide as the product.
  wire _TECHMAP_FAIL_ = !(&_TECHMAP_CONSTMSK_B_) || A_WIDTH != Y_WIDTH || B_WIDTH != Y_WIDTH;
  wire [1023:0] _TECHMAP_DO_ = "proc; opt_expr; opt_clean";

  // B = (3B - B) / 2, and the bits in which 3B and B agree cancel.
  localparam [Y_WIDTH:0] ONCE = _TECHMAP_CONSTVAL_B_, THRICE = 3 * ONCE;
  integer i;
  always @* begin
    Y = 0;
    for (i = 0; i < Y_WIDTH; i = i + 1)
      if (THRICE[i+1] != ONCE[i+1]) Y = THRICE[i+1] ? Y + (A << i) : Y - (A << i);
  end
endmodule
