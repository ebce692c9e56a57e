// One round of Keccak-f[1600] (FIPS 202). Lane (x, y) is at index x + 5y.
#pragma once

#include <ap_int.h>

#include <cstdint>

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
template <int Bit = 4, int First = 0, int Count>
uint64_t select_lane(const uint64_t (&lanes)[Count], const ap_uint<5> &index) {
  if constexpr (Bit < 0) {
    return lanes[First];
  } else if constexpr (First + (1 << Bit) >= Count) {
    return select_lane<Bit - 1, First>(lanes, index);
  } else {
    const uint64_t lower = select_lane<Bit - 1, First>(lanes, index);
    const uint64_t upper = select_lane<Bit - 1, First + (1 << Bit)>(lanes, index);
    return index[Bit] ? upper : lower;
  }
}

// What theta adds to each lane of a column.
struct Theta {
  uint64_t column[5];
};

inline Theta theta_of(const KeccakState &state) {
  uint64_t parity[5] = {};
  for (int i = 0; i < kKeccakLanes; ++i) parity[i % 5] ^= state.lane[i];
  Theta theta{};
  for (int x = 0; x < 5; ++x) {
    theta.column[x] = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
  }
  return theta;
}

inline KeccakState keccak_round(const KeccakState &in, const Theta &theta,
                                const RoundNumber &round) {
  static constexpr KeccakConstants kConstants = keccak_constants();

  uint64_t moved[5][5];
  for (int x = 0; x < 5; ++x) {
    for (int y = 0; y < 5; ++y) {
      const int from = x + 5 * y;
      moved[(2 * x + 3 * y) % 5][y] =
          rotate_left(in.lane[from] ^ theta.column[x], kConstants.rho[from]);
    }
  }
  KeccakState out{};
  for (int y = 0; y < 5; ++y) {
    for (int x = 0; x < 5; ++x) {
      out.lane[x + 5 * y] = moved[y][x] ^ (~moved[y][(x + 1) % 5] & moved[y][(x + 2) % 5]);
    }
  }
  out.lane[0] ^= kConstants.iota[round.to_uint()];
  return out;
}

}  // namespace zq
