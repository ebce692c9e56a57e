// The ring of BLISS. Its polynomials live in the byte RAM as 16-bit numbers, four to a word, and
// pass through the kernels in pairs.
#pragma once

#include <ap_int.h>

#include "common/bytes.hpp"

namespace zq {
namespace ring512 {

constexpr int kQ = 12289;  // 3 * 2^12 + 1
constexpr int kIndexBits = 9;
constexpr int kN = 1 << kIndexBits;
constexpr int kPairs = kN / 2;

using Number = ap_int<16>;

struct Pair {
  Number lane[2];
};

// Numbers 0 and 1 of a word, or 2 and 3. A word is read once, when its first half is wanted.
class Halves {
 public:
  template <class Stream>
  Pair next(Stream &words, bool wanted, bool second) {
    Bytes word = 0;
    if (wanted && !second) word = words.read();
    ap_uint<32> half = word;
    if (second) half = kept_;
    kept_ = word >> 32;
    return {{Number(half), Number(half >> 16)}};
  }

 private:
  ap_uint<32> kept_;
};

}  // namespace ring512
}  // namespace zq
