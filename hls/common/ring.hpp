// The ring of ML-DSA, and how its polynomials travel: kSteps words of kLanes coefficients.
#pragma once

#include <ap_int.h>

namespace zq {

constexpr int kQ = 8380417;  // 2^23 - 2^13 + 1
constexpr int kIndexBits = 8;
constexpr int kN = 1 << kIndexBits;

constexpr int kLanes = ZQ_LANES;
static_assert(kLanes == 2 || kLanes == 4 || kLanes == 8, "the lane count is 2, 4 or 8");
constexpr int kLaneBits = kLanes == 8 ? 3 : kLanes / 2;
constexpr int kStepBits = kIndexBits - kLaneBits;
constexpr int kSteps = 1 << kStepBits;

using Coefficient = ap_uint<23>;  // in [0, q)
using Step = ap_uint<kStepBits>;

// Word w of a polynomial holds the coefficients from w * kLanes on.
struct Word {
  Coefficient lane[kLanes];
};

// Every command ends in a beat with `last`, even if it has nothing to write.
struct WordBeat {
  Word word;
  bool write;
  bool last;
};

}  // namespace zq
