#include "hash/keccak.h"

#include "common/build.h"
#include "hash/keccak_tables.h"

static inline uint64_t rotate_left(uint64_t lane, unsigned bits) {
  return lane << bits | lane >> ((64 - bits) & 63);
}

/* Unrolled, every index and rotation is a constant. */
void zq_keccak_permute(uint64_t lanes[25]) {
  for (unsigned round = 0; round < 24; round++) {
    uint64_t parity[5];
    uint64_t theta[5];
    uint64_t moved[25];

    ZQ_UNROLLED
    for (unsigned x = 0; x < 5; x++) {
      parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
    }
    ZQ_UNROLLED
    for (unsigned x = 0; x < 5; x++) {
      theta[x] = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
    }
    ZQ_UNROLLED
    for (unsigned i = 0; i < 25; i++) {
      moved[zq_keccak_pi[i]] = rotate_left(lanes[i] ^ theta[i % 5], zq_keccak_rho[i]);
    }
    ZQ_UNROLLED
    for (unsigned i = 0; i < 25; i++) {
      const unsigned row = i - i % 5;
      lanes[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
    }
    lanes[0] ^= zq_keccak_iota[round];
  }
}
