#include "mldsa/tuned_sparse.h"

#include "mldsa/neon_coding.h"
#include "mldsa/tuned.h"

void zq_sparse_from_poly(zq_sparse_challenge *c, const zq_poly *poly) {
  uint8_t *negative = c->places;
  uint8_t *next = c->places;
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    if (poly->at[i] > 0) {
      *next++ = (uint8_t)i;
    } else if (poly->at[i] < 0) {
      *next++ = *negative;
      *negative++ = (uint8_t)i;
    }
  }
  c->count = (uint8_t)(next - c->places);
  c->negatives = (uint8_t)(negative - c->places);
}

void zq_sparse_run(int32_t out[ZQ_SPARSE_RUN], const zq_sparse_challenge *c, const zq_doubled *t,
                   size_t first) {
  const int16_t *const unshifted = t->at + ZQ_MLDSA_N + first;
  int32_t sums[ZQ_SPARSE_RUN] = {0};
  for (size_t term = 0; term < c->negatives; term++) {
    const int16_t *const shifted = unshifted - c->places[term];
    ZQ_UNROLLED
    for (size_t i = 0; i < ZQ_SPARSE_RUN; i++) {
      sums[i] -= shifted[i];
    }
  }
  for (size_t term = c->negatives; term < c->count; term++) {
    const int16_t *const shifted = unshifted - c->places[term];
    ZQ_UNROLLED
    for (size_t i = 0; i < ZQ_SPARSE_RUN; i++) {
      sums[i] += shifted[i];
    }
  }
  ZQ_UNROLLED
  for (size_t i = 0; i < ZQ_SPARSE_RUN; i++) {
    out[i] = sums[i];
  }
}

void zq_sparse_times_secret(const zq_mldsa_params *params, zq_poly *out,
                            const zq_sparse_challenge *c, const uint8_t *packed,
                            zq_poly scratch[2]) {
#if ZQ_ARMV7M
  zq_mldsa_times_secret(out->at, c, packed, params->eta, (uint32_t *)scratch);
#elif ZQ_NEON
  zq_tuned_unpack_secret(params, out, packed);
  zq_neon_times_short(out->at, c, (int16_t *)scratch);
#else
  /* Sums of 16 bits, in loops that a compiler can vectorise. */
  zq_doubled *const s = (zq_doubled *)scratch;
  int16_t sums[ZQ_MLDSA_N] = {0};
  zq_tuned_unpack_secret(params, out, packed);
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    s->at[i] = (int16_t)-out->at[i];
    s->at[ZQ_MLDSA_N + i] = (int16_t)out->at[i];
  }
  for (size_t term = 0; term < c->count; term++) {
    const int16_t *const shifted = s->at + ZQ_MLDSA_N - c->places[term];
    const int16_t sign = term < c->negatives ? -1 : 1;
    for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
      sums[i] = (int16_t)(sums[i] + sign * shifted[i]);
    }
  }
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    out->at[i] = sums[i];
  }
#endif
}
