/* The calls that handle a private key. */
#include "accel/offload.h"
#include "common/secret.h"
#include "common/try.h"
#include "mldsa/api_checks.h"
#include "mldsa/logic.h"
#include "mldsa/message.h"
#include "mldsa/portable.h"
#include "mldsa/private_key.h"
#include "mldsa/tuned.h"

const uint8_t zqsig_mldsa_deterministic[ZQSIG_MLDSA_RANDOM_BYTES] = {0};

/* Inlined, so that the wipe starts where the operation's frames did. */
static ZQ_INLINE void clean_up(const zqsig_mldsa *mldsa, zqsig_mldsa_call call) {
  zq_wipe(mldsa->workspace, zqsig_mldsa_workspace_bytes(mldsa->set, mldsa->variant, call));
  if (mldsa->variant == ZQSIG_MLDSA_SMALL && mldsa->accel == NULL) {
    zq_wipe_small_stack();
  } else {
    zq_wipe_stack();
  }
}

static zqsig_status keygen(const zqsig_mldsa *mldsa, uint8_t *public_key, size_t public_key_bytes,
                           uint8_t *private_key, size_t private_key_bytes, const uint8_t *seed) {
  zq_mldsa_job job;
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  ZQ_TRY(zq_mldsa_check_output(public_key, public_key_bytes, job.params->public_key_bytes));
  ZQ_TRY(zq_mldsa_check_output(private_key, private_key_bytes, job.params->private_key_bytes));
  if (seed == NULL) {
    return ZQSIG_NO_RANDOMNESS;
  }
  if (ZQ_OFFLOADS(job.accel, ZQSIG_OFFLOAD_FULL)) {
    return zq_mldsa_logic_keygen(job.accel, job.params, public_key, private_key, seed);
  }
  ZQ_TRY(zq_mldsa_check_workspace(mldsa, ZQSIG_MLDSA_CALL_KEYGEN));
  const zqsig_status status = ZQ_IS_PORTABLE(&job)
                                  ? zq_mldsa_keygen(&job, public_key, private_key, seed)
                                  : zq_tuned_keygen(&job, public_key, private_key, seed);
  clean_up(mldsa, ZQSIG_MLDSA_CALL_KEYGEN);
  return status;
}

zqsig_status zqsig_mldsa_keygen(const zqsig_mldsa *mldsa, uint8_t *public_key,
                                size_t public_key_bytes, uint8_t *private_key,
                                size_t private_key_bytes,
                                const uint8_t seed[ZQSIG_MLDSA_SEED_BYTES]) {
  const zqsig_status status =
      keygen(mldsa, public_key, public_key_bytes, private_key, private_key_bytes, seed);
  if (status != ZQSIG_OK) {
    zq_wipe(public_key, public_key_bytes);
    zq_wipe(private_key, private_key_bytes);
  }
  return status;
}

static zqsig_status import(const zqsig_mldsa *mldsa, uint8_t *public_key, size_t public_key_bytes,
                           const uint8_t *private_key, size_t private_key_bytes) {
  zq_mldsa_job job;
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  ZQ_TRY(zq_mldsa_check_output(public_key, public_key_bytes, job.params->public_key_bytes));
  ZQ_TRY(zq_mldsa_check_length(private_key, private_key_bytes, job.params->private_key_bytes));
  ZQ_TRY(zq_mldsa_check_workspace(mldsa, ZQSIG_MLDSA_CALL_KEYGEN));
  ZQ_TRY(zq_mldsa_check_form(job.params, private_key));
  const zqsig_status status = ZQ_IS_PORTABLE(&job)
                                  ? zq_mldsa_check_key(&job, public_key, private_key)
                                  : zq_tuned_check_key(&job, public_key, private_key);
  clean_up(mldsa, ZQSIG_MLDSA_CALL_KEYGEN);
  return status;
}

zqsig_status zqsig_mldsa_public_key(const zqsig_mldsa *mldsa, uint8_t *public_key,
                                    size_t public_key_bytes, const uint8_t *private_key,
                                    size_t private_key_bytes) {
  const zqsig_status status =
      import(mldsa, public_key, public_key_bytes, private_key, private_key_bytes);
  if (status != ZQSIG_OK) {
    zq_wipe(public_key, public_key_bytes);
  }
  return status;
}

#if ZQSIG_WITH_ACCEL
static ZQ_OWN_FRAME zqsig_status sign_in_logic(const zq_mldsa_job *job, uint8_t *signature,
                                               const zq_mldsa_key *key,
                                               const zqsig_mldsa_message *message,
                                               const uint8_t *random, uint32_t *attempts) {
  zq_mldsa_frame frame;
  ZQ_TRY(zq_mldsa_frame_message(&frame, message));
  return zq_mldsa_logic_sign(job->accel, job->params, signature, key->encoded, &frame.message,
                             random, key->residency, attempts);
}
#endif

static ZQ_INLINE zqsig_status try_to_sign(const zqsig_mldsa *mldsa, uint8_t *signature,
                                          size_t signature_bytes, const zq_mldsa_key *key,
                                          const zqsig_mldsa_message *message, const uint8_t *random,
                                          uint32_t *attempts) {
  zq_mldsa_job job;
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  ZQ_TRY(zq_mldsa_check_output(signature, signature_bytes, job.params->signature_bytes));
  ZQ_TRY(zq_mldsa_check_length(key->encoded, key->encoded_bytes, job.params->private_key_bytes));
  ZQ_TRY(zq_mldsa_check_message(message));
  if (random == NULL) {
    return ZQSIG_NO_RANDOMNESS;
  }
  ZQ_TRY(key->expanded == NULL ? zq_mldsa_check_form(job.params, key->encoded)
                               : zq_mldsa_check_seeds(key->encoded));
#if ZQSIG_WITH_ACCEL
  if (zq_offloads(job.accel, ZQSIG_OFFLOAD_FULL)) {
    return sign_in_logic(&job, signature, key, message, random, attempts);
  }
#endif
  const zqsig_mldsa_call call =
      key->expanded == NULL ? ZQSIG_MLDSA_CALL_SIGN : ZQSIG_MLDSA_CALL_SIGN_PREPARED;
  ZQ_TRY(zq_mldsa_check_workspace(mldsa, call));
  zqsig_status status;
  if (ZQ_IS_PORTABLE(&job)) {
    status = zq_mldsa_sign(&job, signature, key, message, random, attempts);
  } else if (ZQ_IS_SMALL(&job)) {
    status = zq_small_sign(&job, signature, key, message, random, attempts);
  } else {
    status = zq_fast_sign(&job, signature, key, message, random, attempts);
  }
  clean_up(mldsa, call);
  return status;
}

static ZQ_INLINE zqsig_status sign(const zqsig_mldsa *mldsa, uint8_t *signature,
                                   size_t signature_bytes, const zq_mldsa_key *key,
                                   const zqsig_mldsa_message *message, const uint8_t *random,
                                   uint32_t *attempts) {
  uint32_t made = 0;
  const zqsig_status status =
      try_to_sign(mldsa, signature, signature_bytes, key, message, random, &made);
  if (status != ZQSIG_OK) {
    zq_wipe(signature, signature_bytes);
    made = 0;
  }
  if (attempts != NULL) {
    *attempts = made;
  }
  return status;
}

zqsig_status zqsig_mldsa_sign(const zqsig_mldsa *mldsa, uint8_t *signature, size_t signature_bytes,
                              const uint8_t *private_key, size_t private_key_bytes,
                              const zqsig_mldsa_message *message,
                              const uint8_t random[ZQSIG_MLDSA_RANDOM_BYTES], uint32_t *attempts) {
  const zq_mldsa_key key = {.encoded = private_key, .encoded_bytes = private_key_bytes};
  return sign(mldsa, signature, signature_bytes, &key, message, random, attempts);
}

zqsig_status zqsig_mldsa_sign_prepared(const zqsig_mldsa *mldsa, uint8_t *signature,
                                       size_t signature_bytes, zqsig_mldsa_prepared *private_key,
                                       const zqsig_mldsa_message *message,
                                       const uint8_t random[ZQSIG_MLDSA_RANDOM_BYTES],
                                       uint32_t *attempts) {
  zq_mldsa_key key = zq_mldsa_private_key_of(private_key);
  key.residency = private_key == NULL ? NULL : &private_key->residency;
  return sign(mldsa, signature, signature_bytes, &key, message, random, attempts);
}
