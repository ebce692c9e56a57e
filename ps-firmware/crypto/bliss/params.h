/* The parameter sets of BLISS and BLISS-B. */
#ifndef ZQ_BLISS_PARAMS_H
#define ZQ_BLISS_PARAMS_H

#include <stdbool.h>
#include <stdint.h>

#include "zqsig/bliss.h"

enum {
  ZQ_BLISS_N = 512,
  ZQ_BLISS_Q = 12289,
  ZQ_BLISS_LEVELS = 3,
  ZQ_BLISS_MAX_KAPPA = 39,
  ZQ_BLISS_INDEX_BITS = 9,
  ZQ_BLISS_PUBLIC_BYTES = ZQ_BLISS_N * 14 / 8, /* A, without its DER */
  ZQ_BLISS_MASK_SEED_BYTES = 64,
  ZQ_BLISS_MASK_PARTS = 4,
  ZQ_BLISS_PART_SAMPLES = 256,
  ZQ_BLISS_MAX_ATTEMPTS = 4096 /* all are rejected with probability below 2^-1000 */
};

typedef struct {
  zqsig_bliss_set set;
  uint8_t level;       /* 0, 1, 2 for I, III, IV: the index of every table by set */
  bool greedy;         /* BLISS-B */
  uint8_t kappa;       /* the weight of a challenge */
  uint8_t d;           /* bits that rounding drops */
  uint8_t p;           /* floor(2q / 2^d) */
  uint8_t secret_bits; /* of a packed coefficient of f or g */
  uint8_t ones;        /* coefficients +-1 in each of f and g */
  uint8_t twos;        /* coefficients +-2 */
  uint16_t max_signature_bytes;
  uint16_t infinity_bound; /* every |z1[j]| and |2^d z2[j]| is below it */
  uint32_t norm_bound;     /* B2^2: ||z1||^2 + ||2^d z2||^2 is below it */
  uint32_t shift_bound;    /* K: the repetition rate is exp(K / 2 sigma^2), and ||v||^2 <= K */
  uint32_t n_kappa_bound;  /* plain BLISS: a key's N_kappa is below it */
} zq_bliss_params;

/* NULL for an unknown set. */
const zq_bliss_params *zq_bliss_find_params(zqsig_bliss_set set);

/* Of f or g, packed. */
static inline size_t zq_bliss_secret_bytes(const zq_bliss_params *params) {
  return (size_t)params->secret_bits * (ZQ_BLISS_N / 8);
}

#endif
