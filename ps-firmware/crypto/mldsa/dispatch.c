#include "mldsa/dispatch.h"

#include <stdbool.h>

#include "accel/offload.h"
#include "common/secret.h"
#include "common/try.h"
#include "mldsa/logic.h"
#include "mldsa/message.h"

const uint8_t zqsig_mldsa_deterministic[ZQSIG_MLDSA_RANDOM_BYTES] = {0};

size_t zqsig_mldsa_workspace_bytes(zqsig_mldsa_set set, zqsig_mldsa_variant variant,
                                   zqsig_mldsa_call call) {
  return ZQSIG_MLDSA_WORKSPACE_FOR(set, variant, call);
}

zqsig_status zq_mldsa_open_job(zq_mldsa_job *job, const zqsig_mldsa *mldsa) {
  if (mldsa == NULL ||
      (mldsa->variant != ZQSIG_MLDSA_DEFAULT && mldsa->variant != ZQSIG_MLDSA_PORTABLE)) {
    return ZQSIG_BAD_ARGUMENT;
  }
  *job = (zq_mldsa_job){.params = zq_mldsa_params_of(mldsa->set), .accel = mldsa->accel};
  return job->params == NULL ? ZQSIG_BAD_ARGUMENT : ZQSIG_OK;
}

zqsig_status zq_mldsa_check_memory(const void *memory, size_t bytes, size_t needed) {
  if (memory == NULL || bytes < needed) {
    return ZQSIG_WORKSPACE_TOO_SMALL;
  }
  return (uintptr_t)memory % ZQSIG_MLDSA_ALIGNMENT == 0 ? ZQSIG_OK : ZQSIG_BAD_ARGUMENT;
}

static zqsig_status take_workspace(zq_mldsa_job *job, const zqsig_mldsa *mldsa, size_t polys) {
  job->workspace = mldsa->workspace;
  return zq_mldsa_check_memory(mldsa->workspace, mldsa->workspace_bytes, polys * sizeof(zq_poly));
}

static void wipe_workspace(const zq_mldsa_job *job, size_t polys) {
  zq_wipe(job->workspace, polys * sizeof(zq_poly));
  zq_wipe_stack();
}

static bool runs_in_logic(const zq_mldsa_job *job) {
  return zq_offloads(job->accel, ZQSIG_OFFLOAD_FULL);
}

static zqsig_status check_key(const uint8_t *key, size_t bytes, size_t expected) {
  if (key == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  return bytes == expected ? ZQSIG_OK : ZQSIG_BAD_KEY;
}

static zqsig_status check_output(const uint8_t *out, size_t bytes, size_t expected) {
  return out != NULL && bytes == expected ? ZQSIG_OK : ZQSIG_BAD_ARGUMENT;
}

/* Leaves a short M' for the logic to hash; reduces any other message to mu. */
static zqsig_status shorten(const zq_mldsa_job *job, zq_mldsa_frame *frame,
                            const zq_mldsa_key *key) {
  if (runs_in_logic(job) && frame->message.total_bytes <= ZQ_MLDSA_LOGIC_MESSAGE_BYTES) {
    return ZQSIG_OK;
  }
  return key->hash != NULL ? zq_mldsa_frame_to_mu(job, frame, key->hash, ZQ_MLDSA_TR_BYTES)
                           : zq_mldsa_frame_to_mu(job, frame, key->encoded, key->encoded_bytes);
}

static zqsig_status keygen(const zqsig_mldsa *mldsa, uint8_t *public_key, size_t public_key_bytes,
                           uint8_t *private_key, size_t private_key_bytes, const uint8_t *seed) {
  zq_mldsa_job job;
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  ZQ_TRY(check_output(public_key, public_key_bytes, job.params->public_key_bytes));
  ZQ_TRY(check_output(private_key, private_key_bytes, job.params->private_key_bytes));
  if (seed == NULL) {
    return ZQSIG_NO_RANDOMNESS;
  }
  if (runs_in_logic(&job)) {
    return zq_mldsa_logic_keygen(job.accel, job.params, public_key, private_key, seed);
  }
  const size_t polys = zq_mldsa_keygen_polys(job.params);
  ZQ_TRY(take_workspace(&job, mldsa, polys));
  const zqsig_status status = zq_mldsa_keygen(&job, public_key, private_key, seed);
  wipe_workspace(&job, polys);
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
  ZQ_TRY(check_output(public_key, public_key_bytes, job.params->public_key_bytes));
  ZQ_TRY(check_key(private_key, private_key_bytes, job.params->private_key_bytes));
  const size_t polys = zq_mldsa_keygen_polys(job.params);
  ZQ_TRY(take_workspace(&job, mldsa, polys));
  const zqsig_status status = zq_mldsa_check_key(&job, public_key, private_key);
  wipe_workspace(&job, polys);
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

static zqsig_status sign_on_cpu(zq_mldsa_job *job, const zqsig_mldsa *mldsa, uint8_t *signature,
                                const zq_mldsa_key *key, const uint8_t *mu, const uint8_t *random,
                                uint32_t *attempts) {
  const size_t scratch = zq_mldsa_sign_polys(job->params);
  const size_t polys = scratch + (key->expanded == NULL ? zq_mldsa_private_polys(job->params) : 0);
  ZQ_TRY(take_workspace(job, mldsa, polys));

  zqsig_status status = ZQSIG_OK;
  const zq_poly *expanded = key->expanded;
  if (expanded == NULL) {
    expanded = job->workspace + scratch;
    status = zq_mldsa_expand_private(job, job->workspace + scratch, key->encoded);
  }
  if (status == ZQSIG_OK) {
    status = zq_mldsa_sign(job, signature, key->encoded, expanded, mu, random, attempts);
  }
  wipe_workspace(job, polys);
  return status;
}

static zqsig_status sign(const zqsig_mldsa *mldsa, uint8_t *signature, size_t signature_bytes,
                         const zq_mldsa_key *key, const zqsig_mldsa_message *message,
                         const uint8_t *random, uint32_t *attempts) {
  zq_mldsa_job job;
  zq_mldsa_frame frame;
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  ZQ_TRY(check_output(signature, signature_bytes, job.params->signature_bytes));
  ZQ_TRY(check_key(key->encoded, key->encoded_bytes, job.params->private_key_bytes));
  ZQ_TRY(zq_mldsa_frame_message(&frame, message));
  if (random == NULL) {
    return ZQSIG_NO_RANDOMNESS;
  }
  ZQ_TRY(shorten(&job, &frame, key));
  if (runs_in_logic(&job)) {
    return zq_mldsa_logic_sign(job.accel, job.params, signature, key->encoded, &frame.message,
                               random, key->residency, attempts);
  }
  return sign_on_cpu(&job, mldsa, signature, key, frame.message.mu, random, attempts);
}

zqsig_status zq_mldsa_dispatch_sign(const zqsig_mldsa *mldsa, uint8_t *signature,
                                    size_t signature_bytes, const zq_mldsa_key *key,
                                    const zqsig_mldsa_message *message, const uint8_t *random,
                                    uint32_t *attempts) {
  uint32_t made = 0;
  const zqsig_status status = sign(mldsa, signature, signature_bytes, key, message, random, &made);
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
  return zq_mldsa_dispatch_sign(mldsa, signature, signature_bytes, &key, message, random, attempts);
}

zqsig_status zq_mldsa_dispatch_verify(const zqsig_mldsa *mldsa, const uint8_t *signature,
                                      size_t signature_bytes, const zq_mldsa_key *key,
                                      const zqsig_mldsa_message *message) {
  zq_mldsa_job job;
  zq_mldsa_frame frame;
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  ZQ_TRY(check_key(key->encoded, key->encoded_bytes, job.params->public_key_bytes));
  ZQ_TRY(zq_mldsa_frame_message(&frame, message));
  if (signature_bytes != job.params->signature_bytes) {
    return ZQSIG_INVALID_SIGNATURE;
  }
  if (signature == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  ZQ_TRY(shorten(&job, &frame, key));
  if (runs_in_logic(&job)) {
    return zq_mldsa_logic_verify(job.accel, job.params, signature, key->encoded, &frame.message,
                                 key->residency);
  }
  ZQ_TRY(take_workspace(&job, mldsa, zq_mldsa_verify_polys(job.params)));
  return zq_mldsa_verify(&job, signature, key->encoded, key->expanded, frame.message.mu);
}

zqsig_status zqsig_mldsa_verify(const zqsig_mldsa *mldsa, const uint8_t *signature,
                                size_t signature_bytes, const uint8_t *public_key,
                                size_t public_key_bytes, const zqsig_mldsa_message *message) {
  const zq_mldsa_key key = {.encoded = public_key, .encoded_bytes = public_key_bytes};
  return zq_mldsa_dispatch_verify(mldsa, signature, signature_bytes, &key, message);
}
