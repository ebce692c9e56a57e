// For testbenches: Keccak step by step as FIPS 202 states it. It shares nothing with the kernels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace zq::tb {

using Lanes = std::array<uint64_t, 25>;

// Algorithm 5.
inline uint64_t round_constant_bit(int t) {
  unsigned r = 1;
  for (int i = 0; i < t % 255; ++i) r = (r & 0x80) != 0 ? ((r << 1) ^ 0x71) & 0xFF : r << 1;
  return r & 1;
}

inline uint64_t rotated(uint64_t lane, int by) {
  return lane << (by % 64) | lane >> (-by & 63);
}

inline void permute(Lanes &a) {
  const auto at = [](int x, int y) { return x % 5 + 5 * (y % 5); };
  for (int round = 0; round < 24; ++round) {
    uint64_t c[5] = {};
    for (int i = 0; i < 25; ++i) c[i % 5] ^= a[i];
    for (int i = 0; i < 25; ++i) a[i] ^= c[(i + 4) % 5] ^ rotated(c[(i + 1) % 5], 1);
    for (int t = 0, x = 1, y = 0; t < 24; ++t) {
      a[at(x, y)] = rotated(a[at(x, y)], (t + 1) * (t + 2) / 2);
      const int old_x = x;
      x = y;
      y = (2 * old_x + 3 * y) % 5;
    }
    Lanes b{};
    for (int i = 0; i < 25; ++i) b[i] = a[at(i % 5 + 3 * (i / 5), i % 5)];
    for (int i = 0; i < 25; ++i) a[i] = b[i] ^ (~b[at(i + 1, i / 5)] & b[at(i + 2, i / 5)]);
    for (int j = 0; j < 7; ++j) a[0] ^= round_constant_bit(j + 7 * round) << ((1 << j) - 1);
  }
}

// The state once a message and its padding are in. `rate` counts lanes.
inline Lanes absorbed(std::vector<uint8_t> message, uint8_t suffix, int rate) {
  const size_t block = size_t{8} * rate;
  message.push_back(suffix);
  message.resize((message.size() + block - 1) / block * block);
  message.back() |= 0x80;
  Lanes state{};
  for (size_t i = 0; i < message.size(); ++i) {
    state[i % block / 8] ^= uint64_t{message[i]} << (i % 8 * 8);
    if ((i + 1) % block == 0) permute(state);
  }
  return state;
}

inline std::vector<uint64_t> squeezed(Lanes state, int rate, int words) {
  std::vector<uint64_t> output;
  for (int i = 0; i < words; ++i) {
    if (i > 0 && i % rate == 0) permute(state);
    output.push_back(state[i % rate]);
  }
  return output;
}

// SHAKE128 and SHAKE256 of the empty string begin 7f9c2ba4e88f827d and 46b9dd2b0ba88d13.
inline bool model_gives_known_answers() {
  return absorbed({}, 0x1F, 21)[0] == 0x7D828FE8A42B9C7F &&
         absorbed({}, 0x1F, 17)[0] == 0x138DA80B2BDDB946;
}

}  // namespace zq::tb
