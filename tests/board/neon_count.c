/* Counts NEON's permutations, as mock_accel.c counts those of the plain C. */
#include <stdint.h>

#include "../library/mock_accel.h"

void real_neon_permute(uint64_t lanes[25]) __asm__("__real_zq_keccak_neon_permute");
void counted_neon_permute(uint64_t lanes[25]) __asm__("__wrap_zq_keccak_neon_permute");

void counted_neon_permute(uint64_t lanes[25]) {
  software_permutations++;
  real_neon_permute(lanes);
}
