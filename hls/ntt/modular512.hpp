// Arithmetic modulo q = 12289. The bound stated here is proved in overlay/formal.
#pragma once

#include "common/reg.hpp"
#include "common/ring512.hpp"

namespace zq {

constexpr int kMontgomery512Bits = 18;

// product / 2^18 mod q, for |product| <= 15 * 2^31. It is floor(product / 2^18) plus something in
// [-6144, 6145]. Three stages, in one DSP.
inline ap_int<18> montgomery512(const ap_int<36> &product) {
  // product / q mod 2^18. As 1/q = 1 - 3 * 2^12, only the top six bits need an adder.
  const ap_uint<6> bottom = product;
  const ap_uint<6> top = ap_uint<6>(product >> 12) - ap_uint<6>(bottom + (bottom << 1));
  ap_int<18> quotient = product;
  quotient.range(17, 12) = top;
  const ap_int<36> multiple = reg(ap_int<36>(reg(quotient) * ap_int<15>(-ring512::kQ)));
  return reg(ap_int<36>(reg(reg(product)) + multiple)) >> kMontgomery512Bits;
}

}  // namespace zq
