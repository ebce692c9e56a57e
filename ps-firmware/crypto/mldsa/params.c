#include "mldsa/params.h"

/* Everything follows from FIPS 204's table 1 and the widths of its encodings. */
#define PARAMS(SET, K, L, ETA, TAU, OMEGA, LAMBDA, S_BITS, Z_BITS, W1_BITS, W1_VALUES)             \
  {                                                                                                \
    .set = (SET), .k = (K), .l = (L), .eta = (ETA), .tau = (TAU), .omega = (OMEGA),                \
    .challenge_bytes = (LAMBDA) / 4, .s_bits = (S_BITS), .z_bits = (Z_BITS), .w1_bits = (W1_BITS), \
    .w1_values = (W1_VALUES), .beta = (TAU) * (ETA), .gamma1 = 1 << ((Z_BITS)-1),                  \
    .gamma2 = (ZQ_MLDSA_Q - 1) / (2 * (W1_VALUES)),                                                \
    .w1_reciprocal = (uint32_t)(((uint64_t)(W1_VALUES) << 35) / (ZQ_MLDSA_Q - 1) + 1),             \
    .s_bytes = (size_t)32 * (S_BITS), .z_bytes = (size_t)32 * (Z_BITS),                            \
    .w1_bytes = (size_t)32 * (W1_BITS),                                                            \
    .private_s2_offset = ZQ_MLDSA_PRIVATE_S1_OFFSET + 32 * (S_BITS) * (L),                         \
    .private_t0_offset = ZQ_MLDSA_PRIVATE_S1_OFFSET + 32 * (S_BITS) * ((L) + (K)),                 \
    .signature_hints_offset = (LAMBDA) / 4 + 32 * (Z_BITS) * (L),                                  \
    .public_key_bytes = ZQSIG_MLDSA_PUBLIC_KEY_BYTES(SET),                                         \
    .private_key_bytes = ZQSIG_MLDSA_PRIVATE_KEY_BYTES(SET),                                       \
    .signature_bytes = ZQSIG_MLDSA_SIGNATURE_BYTES(SET)                                            \
  }

static const zq_mldsa_params sets[] = {
    PARAMS(ZQSIG_MLDSA_44, 4, 4, 2, 39, 80, 128, 3, 18, 6, 44),
    PARAMS(ZQSIG_MLDSA_65, 6, 5, 4, 49, 55, 192, 4, 20, 4, 16),
    PARAMS(ZQSIG_MLDSA_87, 8, 7, 2, 60, 75, 256, 3, 20, 4, 16),
};

const zq_mldsa_params *zq_mldsa_params_of(zqsig_mldsa_set set) {
  for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++) {
    if (sets[i].set == set) {
      return &sets[i];
    }
  }
  return NULL;
}
