#ifndef ZQ_KECCAK_H
#define ZQ_KECCAK_H

#include <stdint.h>

/* Keccak-f[1600] in software. Lane (x, y) is lanes[x + 5y]. */
void zq_keccak_permute(uint64_t lanes[25]);

/* The same, in a build with ZQ_NEON. */
void zq_keccak_neon_permute(uint64_t lanes[25]);

#endif
