#include "common/bytes.h"
#include "glp/backend.h"
#include "glp/modular.h"
#include "glp/ring_tables.h"

enum { N = ZQ_GLP_N };

/* To bit-reversed order. Each layer adds less than 13 p / 4. */
static void transform(int32_t *f) {
  const int32_t *twiddle = zq_glp_twiddles + 1;
  for (size_t span = N / 2; span > 0; span /= 2) {
    for (int32_t *group = f; group < f + N; group += 2 * span, twiddle++) {
      for (size_t j = 0; j < span; j++) {
        const int32_t product = zq_glp_times(group[j + span], twiddle);
        group[j + span] = group[j] - product;
        group[j] += product;
      }
    }
  }
}

/* Leaves a factor N. Sums double from 13 p / 4, and 256 p barely fits: six layers are the limit. */
static void transform_back(int32_t *f) {
  const int32_t *twiddle = zq_glp_twiddles + N - 1; /* backwards, they are minus the inverses */
  for (size_t span = 1; span < N; span *= 2) {
    for (int32_t *group = f; group < f + N; group += 2 * span, twiddle--) {
      for (size_t j = 0; j < span; j++) {
        const int32_t difference = group[j + span] - group[j];
        group[j] += group[j + span];
        group[j + span] = zq_glp_times(difference, twiddle);
      }
    }
    for (size_t j = 0; span == 32 && j < N; j++) f[j] = zq_glp_reduce(f[j]);
  }
}

void zq_glp_multiply(int32_t *out, const int16_t *f) {
  for (size_t j = 0; j < N; j++) out[j] = f[j];
  transform(out);
  for (size_t j = 0; j < N; j++) out[j] = zq_glp_times(out[j], zq_glp_a + j);
  transform_back(out);
}

uint32_t zq_glp_respond(int16_t *y, const uint8_t *rotations, const zq_glp_challenge *c) {
  int32_t margins = 0;
  for (size_t j = 0; j < N; j += 4) {
    uint32_t sums = 0; /* four at once: none exceeds 64 */
    for (size_t i = 0; i < ZQ_GLP_WEIGHT; i++) sums += zq_load32(rotations + c->starts[i] + j);
    for (size_t k = j; k < j + 4; k++, sums >>= 8) {
      const int32_t z = y[k] + (int32_t)(sums & 0xFF) - ZQ_GLP_WEIGHT;
      margins |= (ZQ_GLP_L - z) | (ZQ_GLP_L + z);
      y[k] = (int16_t)z;
    }
  }
  return (uint32_t)margins >> 31;
}

void zq_glp_subtract_product(int32_t *u, const int32_t *rotations, const zq_glp_challenge *c) {
  for (size_t i = 0; i < ZQ_GLP_WEIGHT; i++) {
    const int32_t *term = rotations + c->starts[i];
    for (size_t j = 0; j < N; j++) u[j] -= term[j];
  }
}
