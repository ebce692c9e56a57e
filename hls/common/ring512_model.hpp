// For testbenches: BLISS's polynomials as plain integers.
#pragma once

#include <array>
#include <cstdint>

#include "common/ring512.hpp"
#include "common/testbench.hpp"

namespace zq::tb {

using Block = std::array<int, ring512::kN>;

inline int modulo(int64_t x, int modulus) {
  return static_cast<int>((x % modulus + modulus) % modulus);
}

template <class Make>
Block block_of(const Make &number) {
  Block block{};
  for (int i = 0; i < ring512::kN; ++i) block[i] = number(i);
  return block;
}

// Half of the numbers are at an end of the range.
inline Block block_between(int low, int high) {
  return block_of([&](int) {
    if (random_bit()) return random_between(low, high);
    return random_bit() ? low : high;
  });
}

// Word `index` of a block whose numbers have `bits` bits.
inline uint64_t word_of(const Block &block, int index, int bits = 16) {
  uint64_t word = 0;
  for (int i = 0; i < 64 / bits; ++i) {
    const auto number = static_cast<uint64_t>(modulo(block[index * (64 / bits) + i], 1 << bits));
    word |= number << (bits * i);
  }
  return word;
}

}  // namespace zq::tb
