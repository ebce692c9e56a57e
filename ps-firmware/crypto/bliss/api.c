/* The public functions: they check their arguments, choose the CPU or the logic, and clean up. */
#include <string.h>

#include "accel/offload.h"
#include "bliss/der.h"
#include "bliss/job.h"
#include "bliss/logic.h"
#include "bliss/private_key.h"
#include "bliss/steps.h"
#include "common/build.h"
#include "common/secret.h"
#include "common/try.h"

_Static_assert(ZQSIG_BLISS_WORKSPACE_BYTES(ZQSIG_BLISS_I) ==
                       (size_t)ZQ_BLISS_SIGN_POLYS * ZQ_BLISS_POLY_BYTES &&
                   ZQSIG_BLISS_VERIFY_WORKSPACE_BYTES(ZQSIG_BLISS_I) ==
                       (size_t)ZQ_BLISS_VERIFY_POLYS * ZQ_BLISS_POLY_BYTES,
               "the header gives the sizes that are used");

zqsig_status zq_bliss_open_job(zq_bliss_job *job, const zqsig_bliss *bliss, size_t polys) {
  if (bliss == NULL ||
      (bliss->variant != ZQSIG_BLISS_DEFAULT && bliss->variant != ZQSIG_BLISS_PORTABLE)) {
    return ZQSIG_BAD_ARGUMENT;
  }
  static const bool built[] = {
      [ZQSIG_BLISS_DEFAULT] = ZQSIG_WITH_DEFAULT, [ZQSIG_BLISS_PORTABLE] = ZQSIG_WITH_PORTABLE};
  if (!built[bliss->variant]) {
    return ZQSIG_NOT_BUILT;
  }
  const bool is_plain = bliss->variant == ZQSIG_BLISS_PORTABLE && bliss->accel == NULL;
  *job = (zq_bliss_job){.params = zq_bliss_find_params(bliss->set),
                        .sampler = bliss->sampler,
                        .accel = is_plain ? zqsig_accel_portable() : bliss->accel,
                        .workspace = bliss->workspace};
  if (job->params == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  if (bliss->workspace == NULL || bliss->workspace_bytes < polys * ZQ_BLISS_POLY_BYTES) {
    return ZQSIG_WORKSPACE_TOO_SMALL;
  }
  return (uintptr_t)bliss->workspace % ZQSIG_BLISS_ALIGNMENT == 0 ? ZQSIG_OK : ZQSIG_BAD_ARGUMENT;
}

#define RUNS_IN_LOGIC(job) ZQ_OFFLOADS((job)->accel, ZQSIG_OFFLOAD_FULL)

static zqsig_status read_public(const zq_bliss_job *job, zq_bliss_key *key, const uint8_t *der,
                                size_t bytes) {
  if (der == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  return zq_bliss_parse_public(job->params, key, der, bytes) ? ZQSIG_OK : ZQSIG_BAD_KEY;
}

static bool is_supported(zqsig_hash_id hash) {
  return hash == ZQSIG_SHA256 || hash == ZQSIG_SHA384 || hash == ZQSIG_SHA512 ||
         hash == ZQSIG_SHA3_256 || hash == ZQSIG_SHA3_384 || hash == ZQSIG_SHA3_512 ||
         hash == ZQSIG_SHAKE256;
}

/* Leaves a SHAKE256 message for the logic to hash; reduces any other to `digest`. */
static zqsig_status read_message(const zq_bliss_job *job, zq_bliss_message *out, uint8_t *digest,
                                 const zqsig_bliss_message *in) {
  if (in == NULL || !is_supported(in->hash) || (in->data == NULL && in->data_bytes > 0)) {
    return ZQSIG_BAD_ARGUMENT;
  }
  *out = (zq_bliss_message){.hash = in->hash, .digest_bytes = zqsig_hash_bytes(in->hash)};
  if (in->form == ZQSIG_BLISS_DIGEST && in->data_bytes == out->digest_bytes) {
    out->digest = in->data;
    return ZQSIG_OK;
  }
  if (in->form != ZQSIG_BLISS_MESSAGE) {
    return ZQSIG_BAD_ARGUMENT;
  }
  if (RUNS_IN_LOGIC(job) && in->hash == ZQSIG_SHAKE256) {
    out->data = in->data;
    out->data_bytes = in->data_bytes;
    return ZQSIG_OK;
  }
  out->digest = digest;
  return zqsig_hash_digest(job->accel, in->hash, digest, out->digest_bytes, in->data,
                           in->data_bytes);
}

zqsig_status zqsig_bliss_check_public_key(const zqsig_bliss *bliss, const uint8_t *public_key,
                                          size_t public_key_bytes) {
  zq_bliss_job job;
  zq_bliss_key key;
  ZQ_TRY(zq_bliss_open_job(&job, bliss, ZQ_BLISS_VERIFY_POLYS));
  ZQ_TRY(read_public(&job, &key, public_key, public_key_bytes));
  return zq_bliss_unpack_public(job.workspace, key.a) ? ZQSIG_OK : ZQSIG_BAD_KEY;
}

zqsig_status zqsig_bliss_verify(const zqsig_bliss *bliss, const uint8_t *signature,
                                size_t signature_bytes, const uint8_t *public_key,
                                size_t public_key_bytes, const zqsig_bliss_message *message) {
  zq_bliss_job job;
  zq_bliss_key key;
  zq_bliss_message hashed;
  uint8_t digest[ZQSIG_MAX_DIGEST_BYTES];
  ZQ_TRY(zq_bliss_open_job(&job, bliss, ZQ_BLISS_VERIFY_POLYS));
  ZQ_TRY(read_public(&job, &key, public_key, public_key_bytes));
  if (signature == NULL && signature_bytes > 0) {
    return ZQSIG_BAD_ARGUMENT;
  }
  ZQ_TRY(read_message(&job, &hashed, digest, message));
  if (RUNS_IN_LOGIC(&job)) {
    return zq_bliss_logic_verify(job.accel, job.params, job.workspace, signature, signature_bytes,
                                 &key, &hashed);
  }
  return zq_bliss_verify(&job, signature, signature_bytes, &key, &hashed);
}

#if ZQSIG_WITH_SIGNING

const uint8_t zqsig_bliss_deterministic[ZQSIG_BLISS_RANDOM_BYTES] = {0};

#if ZQ_ARMV7M && defined(__OPTIMIZE__)
/* RAM is short here: a little more than the deepest calls, which are the SHA-512 oracle's. */
enum { STACK_WIPE_BYTES = 1408 };

static void wipe_own_frame(void) {
  uint8_t frame[STACK_WIPE_BYTES];
  zq_wipe(frame, sizeof frame);
}

static void (*const volatile wipe_stack)(void) = wipe_own_frame; /* volatile: never inlined */
#else
static void (*const wipe_stack)(void) = zq_wipe_stack;
#endif

static void wipe_secrets(const zq_bliss_job *job) {
  zq_wipe(job->workspace, (size_t)ZQ_BLISS_SIGN_POLYS * ZQ_BLISS_POLY_BYTES);
  wipe_stack();
}

static zqsig_status check_output(const uint8_t *out, size_t bytes, size_t expected) {
  return out != NULL && bytes == expected ? ZQSIG_OK : ZQSIG_BAD_ARGUMENT;
}

static zqsig_status read_private(const zq_bliss_job *job, zq_bliss_key *key, const uint8_t *der,
                                 size_t bytes, bool form_is_checked_later) {
  if (der == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  if (!zq_bliss_parse_private(job->params, key, der, bytes)) {
    return ZQSIG_BAD_KEY;
  }
  return form_is_checked_later || zq_bliss_is_well_formed(job->params, key) ? ZQSIG_OK
                                                                            : ZQSIG_BAD_KEY;
}

static void write_public(const zq_bliss_job *job, uint8_t *public_key, const uint8_t *private_key) {
  zq_bliss_frame_public(job->params, public_key);
  memcpy(public_key + ZQ_BLISS_PUBLIC_A_AT, private_key + ZQ_BLISS_PRIVATE_A_AT,
         ZQ_BLISS_PUBLIC_BYTES);
}

static zqsig_status keygen(const zqsig_bliss *bliss, uint8_t *public_key, size_t public_key_bytes,
                           uint8_t *private_key, size_t private_key_bytes, const uint8_t *seed) {
  zq_bliss_job job;
  ZQ_TRY(zq_bliss_open_job(&job, bliss, ZQ_BLISS_SIGN_POLYS));
  ZQ_TRY(check_output(public_key, public_key_bytes, ZQSIG_BLISS_PUBLIC_KEY_BYTES(bliss->set)));
  ZQ_TRY(check_output(private_key, private_key_bytes, ZQSIG_BLISS_PRIVATE_KEY_BYTES(bliss->set)));
  if (seed == NULL) {
    return ZQSIG_NO_RANDOMNESS;
  }
  zq_bliss_frame_private(job.params, private_key);
  const zqsig_status status = zq_bliss_keygen(
      &job, private_key + ZQ_BLISS_PRIVATE_A_AT, private_key + ZQ_BLISS_PRIVATE_F_AT,
      private_key + zq_bliss_private_g_at(job.params), seed);
  wipe_secrets(&job);
  write_public(&job, public_key, private_key);
  return status;
}

zqsig_status zqsig_bliss_keygen(const zqsig_bliss *bliss, uint8_t *public_key,
                                size_t public_key_bytes, uint8_t *private_key,
                                size_t private_key_bytes,
                                const uint8_t seed[ZQSIG_BLISS_SEED_BYTES]) {
  const zqsig_status status =
      keygen(bliss, public_key, public_key_bytes, private_key, private_key_bytes, seed);
  if (status != ZQSIG_OK) {
    zq_wipe(public_key, public_key_bytes);
    zq_wipe(private_key, private_key_bytes);
  }
  return status;
}

static zqsig_status import(const zqsig_bliss *bliss, uint8_t *public_key, size_t public_key_bytes,
                           const uint8_t *private_key, size_t private_key_bytes) {
  zq_bliss_job job;
  zq_bliss_key key;
  ZQ_TRY(zq_bliss_open_job(&job, bliss, ZQ_BLISS_SIGN_POLYS));
  ZQ_TRY(check_output(public_key, public_key_bytes, ZQSIG_BLISS_PUBLIC_KEY_BYTES(bliss->set)));
  ZQ_TRY(read_private(&job, &key, private_key, private_key_bytes, false));
  const zqsig_status status = zq_bliss_check_key(&job, &key);
  wipe_secrets(&job);
  write_public(&job, public_key, private_key);
  return status;
}

zqsig_status zqsig_bliss_public_key(const zqsig_bliss *bliss, uint8_t *public_key,
                                    size_t public_key_bytes, const uint8_t *private_key,
                                    size_t private_key_bytes) {
  const zqsig_status status =
      import(bliss, public_key, public_key_bytes, private_key, private_key_bytes);
  if (status != ZQSIG_OK) {
    zq_wipe(public_key, public_key_bytes);
  }
  return status;
}

static zqsig_status sign(const zqsig_bliss *bliss, uint8_t *signature, size_t capacity,
                         size_t *signature_bytes, const uint8_t *private_key,
                         size_t private_key_bytes, const zqsig_bliss_message *message,
                         const uint8_t *random, uint32_t *attempts) {
  zq_bliss_job job;
  zq_bliss_key key;
  zq_bliss_message hashed;
  uint8_t digest[ZQSIG_MAX_DIGEST_BYTES];
  ZQ_TRY(zq_bliss_open_job(&job, bliss, ZQ_BLISS_SIGN_POLYS));
  if (signature == NULL || signature_bytes == NULL || capacity < job.params->max_signature_bytes ||
      (job.sampler != NULL && ZQ_OFFLOADS(job.accel, ZQSIG_OFFLOAD_GAUSS))) {
    return ZQSIG_BAD_ARGUMENT;
  }
  ZQ_TRY(read_private(&job, &key, private_key, private_key_bytes, RUNS_IN_LOGIC(&job)));
  if (random == NULL) {
    return ZQSIG_NO_RANDOMNESS;
  }
  ZQ_TRY(read_message(&job, &hashed, digest, message));
  if (RUNS_IN_LOGIC(&job)) {
    const zqsig_status status = zq_bliss_logic_sign(
        job.accel, job.params, signature, signature_bytes, &key, &hashed, random, attempts);
    zq_wipe_stack();
    return status;
  }
  const zqsig_status status =
      zq_bliss_sign(&job, signature, signature_bytes, &key, &hashed, random, attempts);
  wipe_secrets(&job);
  return status;
}

zqsig_status zqsig_bliss_sign(const zqsig_bliss *bliss, uint8_t *signature, size_t capacity,
                              size_t *signature_bytes, const uint8_t *private_key,
                              size_t private_key_bytes, const zqsig_bliss_message *message,
                              const uint8_t random[ZQSIG_BLISS_RANDOM_BYTES], uint32_t *attempts) {
  uint32_t made = 0;
  const zqsig_status status = sign(bliss, signature, capacity, signature_bytes, private_key,
                                   private_key_bytes, message, random, &made);
  if (status != ZQSIG_OK) {
    zq_wipe(signature, capacity);
    zq_wipe(signature_bytes, sizeof *signature_bytes);
    made = 0;
  }
  if (attempts != NULL) {
    *attempts = made;
  }
  return status;
}

#endif
