#include <string.h>

#include "common/bytes.h"
#include "glp/backend.h"
#include "glp/modular.h"

enum { N = ZQ_GLP_N, L = ZQ_GLP_L };

static inline unsigned pair_at(const uint8_t *in, size_t j) {
  return (unsigned)in[j / 4] >> (2 * (j % 4)) & 3;
}

static inline int32_t centre(int32_t x) {
  return zq_glp_canonical(x + ZQ_GLP_HALF_P) - ZQ_GLP_HALF_P;
}

/* floor((x + L) / STEP) for a centred x. 513 / 2^24 is a little over 1 / STEP. */
static inline int32_t high_part(int32_t x) {
  const int32_t raised = x + L + ZQ_GLP_MAX_HIGH * ZQ_GLP_STEP;
  const int32_t estimate = (raised + (raised >> 9)) >> 15;
  return estimate + zq_negative_mask(raised - estimate * ZQ_GLP_STEP) - ZQ_GLP_MAX_HIGH;
}

void zq_glp_add_and_round(uint8_t *high, int32_t *u, const int16_t *addend) {
  for (size_t j = 0; j < N; j++) {
    u[j] += addend[j];
    high[j] = (uint8_t)high_part(centre(u[j]));
  }
}

void zq_glp_compress(uint8_t *codes, const int32_t *u, const int16_t *z2) {
  memset(codes, 0, ZQ_GLP_PAIRS_BYTES);
  for (size_t j = 0; j < N; j++) {
    const int32_t x = centre(u[j] - z2[j]);
    const int32_t low = x - high_part(x) * ZQ_GLP_STEP + z2[j];
    const int32_t may_wrap = zq_negative_mask((ZQ_GLP_HALF_P - L - x) | (ZQ_GLP_HALF_P - L + x));
    const int32_t code = (zq_negative_mask(L - low) & ZQ_GLP_CODE_UP) |
                         (zq_negative_mask(L + low) & ZQ_GLP_CODE_DOWN) |
                         (may_wrap & ZQ_GLP_CODE_EXCEPTION);
    codes[j / 4] |= (uint8_t)(code << (2 * (j % 4)));
  }
}

void zq_glp_expand_codes(int16_t *z2, const uint8_t *codes) {
  for (size_t j = 0; j < N; j++) {
    const int32_t code = (int32_t)pair_at(codes, j);
    z2[j] = (int16_t)(((code & 1) - (code >> 1)) * L);
  }
}

uint32_t zq_glp_unpack_z1(int16_t *z1, const uint8_t *in) {
  int32_t margins = 0;
  for (size_t j = 0; j < N; j++) {
    z1[j] = (int16_t)(in[2 * j] | in[2 * j + 1] << 8);
    margins |= (L - z1[j]) | (L + z1[j]);
  }
  return (uint32_t)margins >> 31;
}

uint32_t zq_glp_unpack_secret(uint8_t *rotations, const uint8_t *in) {
  uint32_t faults = 0;
  for (size_t j = 0; j < N; j++) {
    const unsigned stored = pair_at(in, j); /* 1 - s */
    rotations[j] = rotations[2 * N + j] = (uint8_t)stored;
    rotations[N + j] = (uint8_t)(2 - stored);
    faults |= stored & stored >> 1;
  }
  return faults;
}

void zq_glp_pack_public(uint8_t *public_key, const int32_t *u, const int16_t *addend) {
  for (size_t j = 0; j < N; j++) {
    const int32_t t = zq_glp_canonical(u[j] + addend[j]);
    for (size_t i = 0; i < 3; i++) public_key[3 * j + i] = (uint8_t)(t >> (8 * i));
  }
}

uint32_t zq_glp_unpack_public(int32_t *rotations, const uint8_t *public_key) {
  int32_t margins = 0;
  for (size_t j = 0; j < N; j++) {
    const int32_t t = (int32_t)zq_load24(public_key + 3 * j);
    rotations[j] = rotations[2 * N + j] = -t;
    rotations[N + j] = t;
    margins |= ZQ_GLP_P - 1 - t;
  }
  return (uint32_t)margins >> 31;
}
