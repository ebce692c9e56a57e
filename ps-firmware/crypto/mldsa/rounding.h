/* High bits, low bits and norms (FIPS 204, 7.4). Every `r` is in [0, q). */
#ifndef ZQ_MLDSA_ROUNDING_H
#define ZQ_MLDSA_ROUNDING_H

#include <stdbool.h>
#include <stdint.h>

#include "common/secret.h"
#include "mldsa/params.h"
#include "mldsa/ring.h"

typedef struct {
  int32_t high;
  int32_t low;
} zq_split;

/* r = high * 2^13 + low, with low in (-2^12, 2^12]. */
static inline zq_split zq_power2round(int32_t r) {
  const int32_t high = (r + (1 << (ZQ_MLDSA_D - 1)) - 1) >> ZQ_MLDSA_D;
  return (zq_split){high, r - (high << ZQ_MLDSA_D)};
}

/* r = high * 2 gamma2 + low mod q, with high in [0, w1_values) and |low| <= gamma2. */
static inline zq_split zq_decompose(const zq_mldsa_params *params, int32_t r) {
  /* 2^9 divides 2 gamma2, and taking it out first keeps the product within 32 bits. */
  const uint32_t scaled = (uint32_t)(r + params->gamma2 - 1) >> 9;
  const int32_t high = (int32_t)(scaled * params->w1_reciprocal >> 26);
  const int32_t wraps = zq_negative_mask(params->w1_values - 1 - high);
  return (zq_split){high & ~wraps, r - high * 2 * params->gamma2 + wraps};
}

/* For public values only. */
static inline int32_t zq_use_hint(const zq_mldsa_params *params, int32_t r, bool hint) {
  const zq_split split = zq_decompose(params, r);
  const int32_t last = params->w1_values - 1;
  if (!hint) {
    return split.high;
  }
  if (split.low > 0) {
    return split.high == last ? 0 : split.high + 1;
  }
  return split.high == 0 ? last : split.high - 1;
}

/* Whether every |coefficient| < bound. In: centred. Timing shows the verdict, and no more. */
static inline bool zq_norm_below(const zq_poly *poly, int32_t bound) {
  int32_t margins = 0;
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    margins |= (bound - 1 - poly->at[i]) | (bound - 1 + poly->at[i]);
  }
  int32_t exceeded = zq_negative_mask(margins);
  ZQ_DECLASSIFY(&exceeded, sizeof exceeded);
  return exceeded == 0;
}

#endif
