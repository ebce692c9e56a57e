/* The logic does not serve BLISS yet: each of these gives way to a real definition. */
#include "accel/offload_bliss.h"
#include "bliss/logic.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define ABSENT __attribute__((weak)) zqsig_status

ABSENT zq_offload_bliss_ntt(zqsig_accel *accel, int16_t *poly) {
  return ZQSIG_BAD_ARGUMENT;
}

ABSENT zq_offload_bliss_inverse_ntt(zqsig_accel *accel, int16_t *poly) {
  return ZQSIG_BAD_ARGUMENT;
}

ABSENT zq_offload_gauss(zqsig_accel *accel, unsigned level, const uint8_t mask_seed[64],
                        uint16_t nonce, size_t parts, int16_t *samples) {
  return ZQSIG_BAD_ARGUMENT;
}

ABSENT zq_bliss_logic_sign(zqsig_accel *accel, const zq_bliss_params *params, void *workspace,
                           uint8_t *signature, size_t *signature_bytes, const zq_bliss_key *key,
                           const zq_bliss_message *message, const uint8_t *random,
                           uint32_t *attempts) {
  return ZQSIG_BAD_ARGUMENT;
}

ABSENT zq_bliss_logic_verify(zqsig_accel *accel, const zq_bliss_params *params, void *workspace,
                             const uint8_t *signature, size_t signature_bytes,
                             const zq_bliss_key *key, const zq_bliss_message *message) {
  return ZQSIG_BAD_ARGUMENT;
}
