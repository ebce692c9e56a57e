#include "broken_logic.h"

#include "accel/coprocessor.h"
#include "accel/offload.h"
#include "bliss/logic.h"
#include "bliss/offload.h"

zqsig_accel *broken_logic(unsigned offload) {
  static zqsig_accel accel;
  accel.offload = offload;
  return &accel;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define TIMES_OUT(name, ...)       \
  zqsig_status name(__VA_ARGS__) { \
    return ZQSIG_ACCEL_TIMEOUT;    \
  }

// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)
TIMES_OUT(zq_offload_absorb, zqsig_accel *accel, uint64_t state[25], size_t rate, const uint8_t *in,
          size_t blocks)
TIMES_OUT(zq_offload_squeeze, zqsig_accel *accel, uint64_t state[25], size_t rate, uint8_t *out,
          size_t blocks)
TIMES_OUT(zq_offload_bliss_ntt, zqsig_accel *accel, int16_t *poly)
TIMES_OUT(zq_offload_bliss_inverse_ntt, zqsig_accel *accel, int16_t *poly)
TIMES_OUT(zq_offload_gauss, zqsig_accel *accel, unsigned level, const uint8_t mask_seed[64],
          uint16_t nonce, size_t parts, int16_t *samples)
TIMES_OUT(zq_bliss_logic_sign, zqsig_accel *accel, const zq_bliss_params *params,
          uint8_t *signature, size_t *signature_bytes, const zq_bliss_key *key,
          const zq_bliss_message *message, const uint8_t *random, uint32_t *attempts)
TIMES_OUT(zq_bliss_logic_verify, zqsig_accel *accel, const zq_bliss_params *params, void *workspace,
          const uint8_t *signature, size_t signature_bytes, const zq_bliss_key *key,
          const zq_bliss_message *message)
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
