/* The rejection step, without a branch, a table index or a division on secrets.
 *
 * An attempt is kept with probability exp(-(K - ||v||^2) / 2 sigma^2) / cosh(<z, v> / sigma^2).
 * Let e(t) = exp(-t / 2 sigma^2) = 2^(-t / k^2), and s = |<z, v>|. Then the test is
 *   U * (1 + e(4s)) / 2 < e(K - ||v||^2 + 2s). */
#include "bliss/rejection_tables.h"
#include "bliss/steps.h"
#include "common/multiply.h"
#include "common/secret.h"

enum { TERMS = sizeof zq_bliss_taylor_terms / sizeof zq_bliss_taylor_terms[0] };

/* floor(a * b / 2^64) */
static inline uint64_t high_product(uint64_t a, uint64_t b) {
  const uint32_t a_high = (uint32_t)(a >> 32);
  const uint32_t b_high = (uint32_t)(b >> 32);
  const uint64_t first = zq_unsigned_product(a_high, (uint32_t)b) +
                         (zq_unsigned_product((uint32_t)a, (uint32_t)b) >> 32);
  const uint64_t second = zq_unsigned_product((uint32_t)a, b_high) + (uint32_t)first;
  return zq_unsigned_product(a_high, b_high) + (first >> 32) + (second >> 32);
}

static uint64_t widened(int32_t mask) {
  return (uint64_t)(int64_t)mask;
}

/* e(t) in units of 2^-63, for t < 2^27. */
static uint64_t exponential(const zq_bliss_params *params, uint32_t t) {
  const uint64_t reciprocal = zq_bliss_reciprocals[params->level];
  const uint64_t low = zq_unsigned_product(t, (uint32_t)reciprocal);
  const uint64_t high = zq_unsigned_product(t, (uint32_t)(reciprocal >> 32)) + (low >> 32);
  const uint32_t whole = (uint32_t)(high >> 46);
  const uint64_t fraction = high << 18 | (uint32_t)low >> 14;

  uint64_t value = zq_bliss_taylor_terms[TERMS - 1];
  for (size_t n = TERMS - 1; n > 0; n--) {
    value = zq_bliss_taylor_terms[n - 1] - high_product(value, fraction);
  }
  /* On a 32-bit core, shifting 64 bits by a variable may branch. */
#pragma GCC unroll 6
  for (unsigned bit = 0; bit < 6; bit++) {
    const uint64_t mask = widened(zq_negative_mask((int32_t)(whole << (31 - bit))));
    value ^= (value ^ value >> (1U << bit)) & mask;
  }
  return value & widened(zq_negative_mask((int32_t)whole - 64));
}

bool zq_bliss_accepts(const zq_bliss_params *params, uint32_t v_squared, int32_t z_dot_v,
                      uint64_t coins) {
  const uint32_t sign = (uint32_t)zq_negative_mask(z_dot_v);
  const uint32_t s = ((uint32_t)z_dot_v ^ sign) - sign;
  const uint32_t slack = params->shift_bound - v_squared;
  /* From s = 2^24 on, the probability is below 2^-300. */
  const uint32_t in_range =
      (uint32_t)zq_negative_mask((int32_t)((s | slack | v_squared) >> 24) - 1);

  const uint64_t limit = exponential(params, (slack + 2 * s) & in_range);
  const uint64_t half_sum = ((uint64_t)1 << 62) + (exponential(params, 4 * s & in_range) >> 1);
  /* The extra unit makes rounding err towards rejection, which docs/schemes.md relies on. */
  const uint64_t scaled = high_product(coins & ~(uint64_t)1, half_sum) + 1;
  uint32_t keep = (uint32_t)((scaled - limit) >> 63) & in_range;
  ZQ_DECLASSIFY(&keep, sizeof keep);
  return keep != 0;
}
