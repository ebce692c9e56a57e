/* Arithmetic mod 2q and mod p, and the norm tests, in constant time. */
#ifndef ZQ_BLISS_ROUNDING_H
#define ZQ_BLISS_ROUNDING_H

#include <stdbool.h>
#include <stdint.h>

#include "bliss/params.h"
#include "common/secret.h"

/* From [-modulus, 2 modulus) to [0, modulus). */
static inline int32_t zq_bliss_wrap(int32_t value, int32_t modulus) {
  value += zq_negative_mask(value) & modulus;
  return value - (zq_negative_mask(modulus - 1 - value) & modulus);
}

/* The even number in [0, 2q) that is e mod q, for e in [0, q). */
static inline int32_t zq_bliss_lift(int32_t e) {
  return e + (e & 1) * ZQ_BLISS_Q;
}

/* u in [0, 2q), without its d low bits: 0 to p, where p stands for 0. */
static inline int32_t zq_bliss_round(int32_t u, unsigned d) {
  return (u + (1 << (d - 1))) >> d;
}

/* Whether z1 and the rounded z2 pass both norm tests. Only the answer is public. */
bool zq_bliss_is_short(const zq_bliss_params *params, const int16_t *z1, const int16_t *z2);

#endif
