#include "mldsa/tuned_sparse.h"

#include "mldsa/backend.h"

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
  ZQ_MLDSA_BACKEND(sparse_product)(params, out, c, packed, scratch);
}
