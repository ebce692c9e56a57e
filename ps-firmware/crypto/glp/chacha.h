/* What ChaCha20 is in plain C and in AVX2 alike. */
#ifndef ZQ_GLP_CHACHA_H
#define ZQ_GLP_CHACHA_H

#include "common/bytes.h"
#include "glp/backend.h"

enum { ZQ_CHACHA_WORDS = 16, ZQ_CHACHA_COUNTER = 12, ZQ_CHACHA_DOUBLE_ROUNDS = 10 };

/* The input of the first block. */
static inline void zq_chacha_start(uint32_t *input, const uint8_t *key, uint32_t number) {
  for (size_t i = 0; i < 4; i++) input[i] = zq_load32((const uint8_t *)"expand 32-byte k" + 4 * i);
  for (size_t i = 0; i < 8; i++) input[4 + i] = zq_load32(key + 4 * i);
  input[ZQ_CHACHA_COUNTER] = 0;
  input[13] = number;
  for (size_t i = 0; i < 2; i++) input[14 + i] = zq_load32((const uint8_t *)ZQ_GLP_LABEL + 4 * i);
}

#define ZQ_CHACHA_DOUBLE_ROUND(quarter_round, x) \
  do {                                           \
    quarter_round(x, 0, 4, 8, 12);               \
    quarter_round(x, 1, 5, 9, 13);               \
    quarter_round(x, 2, 6, 10, 14);              \
    quarter_round(x, 3, 7, 11, 15);              \
    quarter_round(x, 0, 5, 10, 15);              \
    quarter_round(x, 1, 6, 11, 12);              \
    quarter_round(x, 2, 7, 8, 13);               \
    quarter_round(x, 3, 4, 9, 14);               \
  } while (0)

#endif
