/* Arithmetic mod q = 8380417 for the Cortex-M3 and M4.
 *
 * Transforms are in the order of FIPS 204 and have no Montgomery factor, as in ring.h. All takes
 * constant time but the `_public` forms, which use the M3's long multiplies. On the M4 they are
 * the same routines. */
#ifndef ZQ_MLDSA_RING_ARMV7M_H
#define ZQ_MLDSA_RING_ARMV7M_H

#include <stddef.h>
#include <stdint.h>

#include "common/armv7m.h"

/* In place. In: |a| <= q. Out: |a| < 5.25 q. */
void zq_mldsa_ntt(int32_t a[256]);
void zq_mldsa_ntt_public(int32_t a[256]);

/* In place, times 2^32 to cancel the factor that a product leaves. In: |a| < q. Out: [0, q). */
void zq_mldsa_inverse_ntt(int32_t a[256]);
void zq_mldsa_inverse_ntt_public(int32_t a[256]);

/* out = (a[0] b[0] + ... + a[count-1] b[count-1]) / 2^32, over polynomials that lie end to end;
 * count is 1 to 8, and out may be any one of them. In: |a|, |b| < 5.25 q. Out: |out| < q. */
void zq_mldsa_dot(int32_t out[256], const int32_t *a, const int32_t *b, size_t count);
void zq_mldsa_dot_public(int32_t out[256], const int32_t *a, const int32_t *b, size_t count);

#endif
