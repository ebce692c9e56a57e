/* Arithmetic mod q = 12289 and x^n + 1 for the Cortex-M3 and M4, in constant time.
 *
 * Place i of a transform holds the value at r^(2 bitreverse(i) + 1), where r is 49 for n = 512 and
 * 7 for n = 1024. There is no Montgomery factor. */
#ifndef ZQ_COMMON_ARMV7M_NTT12289_H
#define ZQ_COMMON_ARMV7M_NTT12289_H

#include <stddef.h>
#include <stdint.h>

#include "common/armv7m.h"

/* In place. In: |a| <= q. Out: |a| < 2.01 q for n = 512, and 2.51 q for n = 1024. */
void zq_ntt12289_forward_512(int16_t a[512]);
void zq_ntt12289_forward_1024(int16_t a[1024]);

/* In place. In: |a| <= q. Out: [0, q). */
void zq_ntt12289_inverse_512(int16_t a[512]);
void zq_ntt12289_inverse_1024(int16_t a[1024]);

/* a[i] = a[i] b[i] for i < length, which is even and not 0. In: any. Out: [0, q). */
void zq_ntt12289_multiply(int16_t *a, const int16_t *b, size_t length);

#endif
