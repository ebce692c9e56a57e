// One round of Keccak-f[1600] (FIPS 202). Lane (x, y) is at index x + 5y.
#pragma once

#include <ap_int.h>

#include <cstdint>

#include "common/reg.hpp"

namespace zq {

constexpr int kKeccakLanes = 25;
constexpr int kKeccakRounds = 24;

using RoundNumber = ap_uint<5>;

struct KeccakState {
  uint64_t lane[kKeccakLanes];
};

struct KeccakConstants {
  uint64_t iota[32];  // as many as a RoundNumber can name
  int rho[kKeccakLanes];
};

constexpr KeccakConstants keccak_constants() {
  KeccakConstants constants{};
  unsigned lfsr = 1;
  int x = 1;
  int y = 0;
  for (int round = 0; round < kKeccakRounds; ++round) {
    for (int j = 0; j < 7; ++j) {
      constants.iota[round] |= uint64_t{lfsr & 1U} << ((1U << j) - 1);
      lfsr = (lfsr << 1) ^ ((lfsr >> 7) * 0x171);
    }
    constants.rho[x + 5 * y] = (round + 1) * (round + 2) / 2 % 64;
    const int next_y = (2 * x + 3 * y) % 5;
    x = y;
    y = next_y;
  }
  return constants;
}

inline uint64_t rotate_left(uint64_t lane, int by) {
  return by == 0 ? lane : (lane << by) | (lane >> (64 - by));
}

// lanes[index], for an index below Count, as a tree of multiplexers.
template <int Count>
uint64_t select_lane(const uint64_t (&lanes)[Count], const ap_uint<5> &index) {
  uint64_t tree[Count];
  for (int i = 0; i < Count; ++i) tree[i] = lanes[i];
  for (int bit = 0; bit < 5; ++bit) {
    for (int i = 0; i + (1 << bit) < Count; i += 2 << bit) {
      if (index[bit]) tree[i] = tree[i + (1 << bit)];
      if (bit % 2 == 1) tree[i] = keep(tree[i]);  // a LUT chooses among four
    }
  }
  return tree[0];
}

inline uint64_t iota_of(const RoundNumber &round) {
  static constexpr KeccakConstants kConstants = keccak_constants();
  return kConstants.iota[round.to_uint()];
}

// A word for each of the five columns of lanes.
struct Columns {
  uint64_t column[5];
};

inline Columns parities(const KeccakState &state) {
  Columns parity{};
  for (int i = 0; i < kKeccakLanes; ++i) parity.column[i % 5] ^= state.lane[i];
  return parity;
}

// A word plus what theta adds to the lanes of column x.
inline uint64_t theta(uint64_t word, const Columns &parity, int x) {
  return (word ^ parity.column[(x + 4) % 5]) ^ rotate_left(parity.column[(x + 1) % 5], 1);
}

// The round's other steps: rho, pi, chi and iota.
inline KeccakState after_theta(const KeccakState &in, uint64_t iota) {
  static constexpr KeccakConstants kConstants = keccak_constants();
  uint64_t moved[5][5];
  for (int x = 0; x < 5; ++x) {
    for (int y = 0; y < 5; ++y) {
      moved[(2 * x + 3 * y) % 5][y] = rotate_left(in.lane[x + 5 * y], kConstants.rho[x + 5 * y]);
    }
  }
  KeccakState out{};
  for (int y = 0; y < 5; ++y) {
    for (int x = 0; x < 5; ++x) {
      out.lane[x + 5 * y] = moved[y][x] ^ (~moved[y][(x + 1) % 5] & moved[y][(x + 2) % 5]);
    }
  }
  out.lane[0] ^= iota;
  return out;
}

}  // namespace zq
