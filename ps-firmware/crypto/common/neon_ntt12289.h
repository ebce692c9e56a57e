/* Arithmetic mod q = 12289 and x^512 + 1 in NEON, in constant time, for a build with ZQ_NEON.
 * Place i of a transform holds the value at 49^(2 bitreverse(i) + 1), with no Montgomery factor. */
#ifndef ZQ_COMMON_NEON_NTT12289_H
#define ZQ_COMMON_NEON_NTT12289_H

#include <stddef.h>
#include <stdint.h>

#include "common/neon.h"

/* In place. In: any. Out: |a| < 0.51 q. */
void zq_neon12289_forward(int16_t a[512]);

/* In place. In: |a| <= q. Out: [0, q). */
void zq_neon12289_inverse(int16_t a[512]);

/* a[i] = a[i] b[i] for i < length, which 8 divides. In: any but -2^15. Out: [0, q). */
void zq_neon12289_multiply(int16_t *a, const int16_t *b, size_t length);

#endif
