/* The public calls that verify. */
#include "accel/offload.h"
#include "mldsa/api_checks.h"

#include "common/try.h"
#include "mldsa/logic.h"
#include "mldsa/message.h"
#include "mldsa/portable.h"
#include "mldsa/tuned.h"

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
