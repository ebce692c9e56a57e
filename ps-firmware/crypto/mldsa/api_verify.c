/* What all calls check, and verification. */
#include "accel/offload.h"
#include "mldsa/api_checks.h"

#include <stdbool.h>

#include "common/try.h"
#include "mldsa/logic.h"
#include "mldsa/message.h"

#define NEEDS(set, variant)                                                      \
  {                                                                              \
    ZQSIG_MLDSA_WORKSPACE_FOR(set, variant, ZQSIG_MLDSA_CALL_KEYGEN),            \
        ZQSIG_MLDSA_WORKSPACE_FOR(set, variant, ZQSIG_MLDSA_CALL_SIGN),          \
        ZQSIG_MLDSA_WORKSPACE_FOR(set, variant, ZQSIG_MLDSA_CALL_SIGN_PREPARED), \
        ZQSIG_MLDSA_WORKSPACE_FOR(set, variant, ZQSIG_MLDSA_CALL_VERIFY)         \
  }
#define NEEDS_BY_SET(variant) \
  { NEEDS(ZQSIG_MLDSA_44, variant), NEEDS(ZQSIG_MLDSA_65, variant), NEEDS(ZQSIG_MLDSA_87, variant) }

size_t zqsig_mldsa_workspace_bytes(zqsig_mldsa_set set, zqsig_mldsa_variant variant,
                                   zqsig_mldsa_call call) {
  static const uint32_t needs[3][3][4] = {NEEDS_BY_SET(ZQSIG_MLDSA_DEFAULT),
                                          NEEDS_BY_SET(ZQSIG_MLDSA_PORTABLE),
                                          NEEDS_BY_SET(ZQSIG_MLDSA_SMALL)};
  const size_t set_number = ZQSIG_MLDSA_BY_SET(set, 1U, 2U, 3U);
  const bool known = set_number != 0 && (unsigned)variant <= ZQSIG_MLDSA_SMALL &&
                     (unsigned)call <= ZQSIG_MLDSA_CALL_VERIFY;
  return known ? needs[variant][set_number - 1][call] : 0;
}

zqsig_status zq_mldsa_open_job(zq_mldsa_job *job, const zqsig_mldsa *mldsa) {
  static const bool built[] = {[ZQSIG_MLDSA_DEFAULT] = ZQSIG_WITH_DEFAULT,
                               [ZQSIG_MLDSA_PORTABLE] = ZQSIG_WITH_PORTABLE,
                               [ZQSIG_MLDSA_SMALL] = ZQSIG_WITH_SMALL};
  if (mldsa == NULL || (unsigned)mldsa->variant > ZQSIG_MLDSA_SMALL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  *job = (zq_mldsa_job){zq_mldsa_params_of(mldsa->set), mldsa->accel, mldsa->workspace,
                        mldsa->variant};
  if (job->params == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  return built[mldsa->variant] ? ZQSIG_OK : ZQSIG_NOT_BUILT;
}

zqsig_status zq_mldsa_check_memory(const void *memory, size_t bytes, size_t needed) {
  if (memory == NULL || bytes < needed) {
    return ZQSIG_WORKSPACE_TOO_SMALL;
  }
  return (uintptr_t)memory % ZQSIG_MLDSA_ALIGNMENT == 0 ? ZQSIG_OK : ZQSIG_BAD_ARGUMENT;
}

zqsig_status zq_mldsa_check_workspace(const zqsig_mldsa *mldsa, zqsig_mldsa_call call) {
  return zq_mldsa_check_memory(mldsa->workspace, mldsa->workspace_bytes,
                               zqsig_mldsa_workspace_bytes(mldsa->set, mldsa->variant, call));
}

#if ZQSIG_WITH_ACCEL
static ZQ_OWN_FRAME zqsig_status verify_in_logic(const zq_mldsa_job *job, const uint8_t *signature,
                                                 const zq_mldsa_key *key,
                                                 const zqsig_mldsa_message *message) {
  zq_mldsa_frame frame;
  ZQ_TRY(zq_mldsa_frame_message(&frame, message));
  return zq_mldsa_logic_verify(job->accel, job->params, signature, key->encoded, &frame.message,
                               key->residency);
}
#endif

static ZQ_INLINE zqsig_status verify(const zqsig_mldsa *mldsa, const uint8_t *signature,
                                     size_t signature_bytes, const zq_mldsa_key *key,
                                     const zqsig_mldsa_message *message) {
  zq_mldsa_job job;
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  ZQ_TRY(zq_mldsa_check_length(key->encoded, key->encoded_bytes, job.params->public_key_bytes));
  ZQ_TRY(zq_mldsa_check_message(message));
  if (signature_bytes != job.params->signature_bytes) {
    return ZQSIG_INVALID_SIGNATURE;
  }
  if (signature == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
#if ZQSIG_WITH_ACCEL
  if (zq_offloads(job.accel, ZQSIG_OFFLOAD_FULL)) {
    return verify_in_logic(&job, signature, key, message);
  }
#endif
  ZQ_TRY(zq_mldsa_check_workspace(mldsa, ZQSIG_MLDSA_CALL_VERIFY));
  return ZQ_IS_PORTABLE(&job) ? zq_mldsa_verify(&job, signature, key, message)
                              : zq_tuned_verify(&job, signature, key, message);
}

zqsig_status zqsig_mldsa_verify(const zqsig_mldsa *mldsa, const uint8_t *signature,
                                size_t signature_bytes, const uint8_t *public_key,
                                size_t public_key_bytes, const zqsig_mldsa_message *message) {
  const zq_mldsa_key key = {.encoded = public_key, .encoded_bytes = public_key_bytes};
  return verify(mldsa, signature, signature_bytes, &key, message);
}

zqsig_status zqsig_mldsa_verify_prepared(const zqsig_mldsa *mldsa, const uint8_t *signature,
                                         size_t signature_bytes, zqsig_mldsa_prepared *public_key,
                                         const zqsig_mldsa_message *message) {
  zq_mldsa_key key = zq_mldsa_public_key_of(public_key);
  key.residency = public_key == NULL ? NULL : &public_key->residency;
  return verify(mldsa, signature, signature_bytes, &key, message);
}
