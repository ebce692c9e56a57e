/* backend.h for a processor that has no routines of its own. */
#include "mldsa/backend.h"
#include "mldsa/rounding.h"
#include "mldsa/tuned.h"
#include "mldsa/tuned_sparse.h"

#if ZQ_MLDSA_IS_PLAIN

void zq_plain_ntt(int32_t a[256]) {
  zq_ring_forward(a);
}

void zq_plain_inverse_ntt(int32_t a[256]) {
  zq_ring_inverse(a);
}

void zq_plain_dot(int32_t out[256], const int32_t *a, const int32_t *b, size_t count) {
  zq_ring_dot(out, a, b, count);
}

size_t zq_plain_keep_uniform(int32_t *out, size_t room, const uint8_t *in, size_t bytes) {
  size_t kept = 0;
  for (const uint8_t *const end = in + bytes; in < end && kept < room; in += 3) {
    out[kept] = zq_uniform_candidate(in);
    kept += out[kept] < ZQ_MLDSA_Q;
  }
  return kept;
}

void zq_plain_decompose(const zq_mldsa_params *params, uint8_t *w1, int32_t w[256]) {
  const zq_mldsa_params local = *params; /* which no store through w1 can change */
  for (size_t first = 0; first < ZQ_MLDSA_N; first += 4) {
    uint32_t fields = 0;
    for (unsigned i = 0; i < 4; i++) {
      const zq_split split = zq_decompose(&local, w[first + i]);
      w[first + i] = split.low;
      fields |= (uint32_t)split.high << i * local.w1_bits;
    }
    for (unsigned bits = 0; bits < 4U * local.w1_bits; bits += 8) {
      *w1++ = (uint8_t)(fields >> bits);
    }
  }
}

int32_t zq_plain_exceeds(const int32_t a[256], int32_t bound) {
  int32_t margins = 0;
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    margins |= (bound - 1 - a[i]) | (bound - 1 + a[i]);
  }
  return zq_negative_mask(margins);
}

static ZQ_INLINE int32_t sum_exceeds(int32_t *restrict a, int32_t bound, const int32_t *restrict b,
                                     int32_t sign) {
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    a[i] += sign * b[i];
  }
  return zq_plain_exceeds(a, bound);
}

int32_t zq_plain_add_exceeds(int32_t a[256], int32_t bound, const int32_t b[256]) {
  return sum_exceeds(a, bound, b, 1);
}

int32_t zq_plain_subtract_exceeds(int32_t a[256], int32_t bound, const int32_t b[256]) {
  return sum_exceeds(a, bound, b, -1);
}

void zq_plain_sparse_product(const zq_mldsa_params *params, zq_poly *out,
                             const zq_sparse_challenge *c, const uint8_t *packed,
                             zq_poly scratch[2]) {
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
}

#endif
