/* The parameter sets of FIPS 204, and where each field lies in their encodings. */
#ifndef ZQ_MLDSA_PARAMS_H
#define ZQ_MLDSA_PARAMS_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/mldsa.h"

enum {
  ZQ_MLDSA_N = 256,
  ZQ_MLDSA_Q = 8380417,
  ZQ_MLDSA_D = 13, /* low bits of t that the public key drops */
  ZQ_MLDSA_MAX_K = 8,
  ZQ_MLDSA_MAX_L = 7,

  /* The least bound that FIPS 204, with NIST's corrections, allows: passing it has a probability
   * below 2^-256. 821 * 7 also keeps the 16-bit mask counter from wrapping. */
  ZQ_MLDSA_MAX_ATTEMPTS = 821,

  ZQ_MLDSA_RHO_BYTES = 32,
  ZQ_MLDSA_K_BYTES = 32,
  ZQ_MLDSA_TR_BYTES = 64,
  ZQ_MLDSA_SECRET_SEED_BYTES = 64, /* rho' and rho'' */
  ZQ_MLDSA_MAX_CHALLENGE_BYTES = 64,

  ZQ_MLDSA_T1_BITS = 10,
  ZQ_MLDSA_T1_BYTES = 320, /* one polynomial, as are all the sizes named after one */
  ZQ_MLDSA_T0_BYTES = 416,
  ZQ_MLDSA_MAX_W1_BYTES = 192,
  ZQ_MLDSA_HINT_BITMAP_BYTES = 32,

  /* Public key: rho, t1. Private key: rho, K, tr, s1, s2, t0. Signature: c~, z, hints. */
  ZQ_MLDSA_PUBLIC_T1_OFFSET = 32,
  ZQ_MLDSA_PRIVATE_K_OFFSET = 32,
  ZQ_MLDSA_PRIVATE_TR_OFFSET = 64,
  ZQ_MLDSA_PRIVATE_S1_OFFSET = 128
};

typedef struct {
  zqsig_mldsa_set set;
  uint8_t k; /* rows of A */
  uint8_t l; /* columns of A */
  uint8_t eta;
  uint8_t tau;
  uint8_t omega;
  uint8_t challenge_bytes; /* c~ */
  uint8_t s_bits;          /* 3 or 4 */
  uint8_t z_bits;          /* 18 or 20 */
  uint8_t w1_bits;         /* 6 or 4 */
  uint8_t w1_values;       /* (q - 1) / (2 * gamma2): 44 or 16 */
  int32_t beta;
  int32_t gamma1;
  int32_t gamma2;
  uint32_t w1_reciprocal; /* 2^35 / (2 * gamma2), rounded up */
  size_t s_bytes;
  size_t z_bytes;
  size_t w1_bytes;
  size_t private_s2_offset;
  size_t private_t0_offset;
  size_t signature_hints_offset; /* z starts at challenge_bytes */
  size_t public_key_bytes;
  size_t private_key_bytes;
  size_t signature_bytes;
} zq_mldsa_params;

/* NULL for an unknown set. */
const zq_mldsa_params *zq_mldsa_params_of(zqsig_mldsa_set set);

#endif
