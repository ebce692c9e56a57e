/* Arithmetic in Z_q[x] / (x^256 + 1), in software or in the logic.
 *
 * A transformed polynomial is in the order of FIPS 204, has no Montgomery factor, and has
 * |coefficients| < ZQ_RING_NTT_BOUND. Either back end accepts the other's. */
#ifndef ZQ_MLDSA_RING_H
#define ZQ_MLDSA_RING_H

#include <stddef.h>
#include <stdint.h>

#include "common/secret.h"
#include "mldsa/params.h"
#include "zqsig/accel.h"
#include "zqsig/status.h"

typedef struct {
  int32_t at[ZQ_MLDSA_N];
} zq_poly;

/* q, and under 0.51 q for each of the 8 layers. */
enum { ZQ_RING_NTT_BOUND = ZQ_MLDSA_Q / 4 * 21 };

/* Transforms in place. In: |coefficients| < q. */
zqsig_status zq_ring_ntt(zqsig_accel *accel, zq_poly *polys, size_t count);

/* The inverse transform of a[0]*b[0] + ... + a[count-1]*b[count-1]; count is 1 to 8.
 * In: transformed. Out: [0, q). */
zqsig_status zq_ring_product(zqsig_accel *accel, zq_poly *out, const zq_poly *a, const zq_poly *b,
                             size_t count);

/* The steps of those two in software. The dot product divides by 2^32, which the inverse cancels.
 * The inverse takes |coefficients| < q. */
void zq_ring_forward(int32_t a[ZQ_MLDSA_N]);
void zq_ring_dot(int32_t out[ZQ_MLDSA_N], const int32_t *a, const int32_t *b, size_t count);
void zq_ring_inverse(int32_t a[ZQ_MLDSA_N]);

/* From |value| < 255 q to |value| < 0.76 q. */
static inline int32_t zq_ring_reduce(int32_t value) {
  return value - ((value + (1 << 22)) >> 23) * ZQ_MLDSA_Q;
}

/* From [-q, q) to [0, q). */
static inline int32_t zq_ring_lift(int32_t value) {
  return value + (zq_negative_mask(value) & ZQ_MLDSA_Q);
}

/* From [0, q) to [-(q-1)/2, (q-1)/2]. */
static inline int32_t zq_ring_centre(int32_t value) {
  return value - (zq_negative_mask((ZQ_MLDSA_Q - 1) / 2 - value) & ZQ_MLDSA_Q);
}

/* In: a in [0, q), |b| < q. Out: [0, q). */
static inline int32_t zq_ring_add(int32_t a, int32_t b) {
  return zq_ring_lift(zq_ring_lift(a + b) - ZQ_MLDSA_Q);
}

#endif
