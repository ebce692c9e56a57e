/* A prepared key's storage holds the expanded key and then the encoded one, and no pointers. */
#include <stdbool.h>
#include <string.h>

#include "accel/offload.h"
#include "common/secret.h"
#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/dispatch.h"
#include "mldsa/logic.h"

/* Values that memory is unlikely to hold by accident. */
enum { PRIVATE_KIND = 0x5A715B5E, PUBLIC_KIND = 0x5A715B0C };

static size_t expanded_polys(const zq_mldsa_params *params, uint32_t kind) {
  return kind == PRIVATE_KIND ? zq_mldsa_private_polys(params) : zq_mldsa_public_polys(params);
}

static size_t encoded_bytes(const zq_mldsa_params *params, uint32_t kind) {
  return kind == PRIVATE_KIND ? params->private_key_bytes : params->public_key_bytes;
}

static size_t stored_bytes(const zq_mldsa_params *params, uint32_t kind) {
  return expanded_polys(params, kind) * sizeof(zq_poly) + encoded_bytes(params, kind);
}

static zqsig_status fill(const zq_mldsa_job *job, zqsig_mldsa_prepared *prepared,
                         const uint8_t *key, size_t key_bytes) {
  zq_poly *const expanded = prepared->owned;
  const bool is_private = prepared->kind == PRIVATE_KIND;
  memcpy(expanded + expanded_polys(job->params, prepared->kind), key, key_bytes);
  if (is_private) {
    memcpy(prepared->key_hash, key + ZQ_MLDSA_PRIVATE_TR_OFFSET, ZQ_MLDSA_TR_BYTES);
    ZQ_TRY(zq_mldsa_expand_private(job, expanded, key));
  } else {
    ZQ_TRY(zq_shake256(job->accel, prepared->key_hash, ZQ_MLDSA_TR_BYTES, key, key_bytes));
    ZQ_TRY(zq_mldsa_expand_public(job, expanded, key));
  }
  /* Last, so that the offloaded steps above cannot displace it. */
  if (zq_offloads(job->accel, ZQSIG_OFFLOAD_FULL)) {
    return zq_mldsa_logic_prepare(job->accel, job->params, key, is_private, &prepared->residency);
  }
  return ZQSIG_OK;
}

static zqsig_status prepare(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared, uint32_t kind,
                            void *storage, size_t storage_bytes, const uint8_t *key,
                            size_t key_bytes) {
  zq_mldsa_job job;
  zq_wipe(prepared, sizeof *prepared);
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  if (prepared == NULL || key == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  if (key_bytes != encoded_bytes(job.params, kind)) {
    return ZQSIG_BAD_KEY;
  }
  ZQ_TRY(zq_mldsa_check_memory(storage, storage_bytes, stored_bytes(job.params, kind)));

  *prepared =
      (zqsig_mldsa_prepared){.storage = storage, .owned = storage, .set = mldsa->set, .kind = kind};
  const zqsig_status status = fill(&job, prepared, key, key_bytes);
  if (status != ZQSIG_OK) {
    (void)zqsig_mldsa_release(mldsa, prepared);
  }
  zq_wipe_stack();
  return status;
}

zqsig_status zqsig_mldsa_prepare_private(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared,
                                         void *storage, size_t storage_bytes,
                                         const uint8_t *private_key, size_t private_key_bytes) {
  return prepare(mldsa, prepared, PRIVATE_KIND, storage, storage_bytes, private_key,
                 private_key_bytes);
}

zqsig_status zqsig_mldsa_prepare_public(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared,
                                        void *storage, size_t storage_bytes,
                                        const uint8_t *public_key, size_t public_key_bytes) {
  return prepare(mldsa, prepared, PUBLIC_KIND, storage, storage_bytes, public_key,
                 public_key_bytes);
}

/* NULL unless the key is prepared, and of this kind. */
static const zq_mldsa_params *params_of(const zqsig_mldsa_prepared *prepared, uint32_t kind) {
  return prepared != NULL && prepared->kind == kind ? zq_mldsa_params_of(prepared->set) : NULL;
}

/* An unusable key comes out empty, and one of another set with the wrong length: both are refused.
 */
static zq_mldsa_key view(zqsig_mldsa_prepared *prepared, uint32_t kind) {
  const zq_mldsa_params *params = params_of(prepared, kind);
  if (params == NULL) {
    return (zq_mldsa_key){0};
  }
  const zq_poly *const expanded = prepared->storage;
  return (zq_mldsa_key){.encoded = (const uint8_t *)(expanded + expanded_polys(params, kind)),
                        .encoded_bytes = encoded_bytes(params, kind),
                        .hash = prepared->key_hash,
                        .expanded = expanded,
                        .residency = &prepared->residency};
}

zqsig_status zqsig_mldsa_sign_prepared(const zqsig_mldsa *mldsa, uint8_t *signature,
                                       size_t signature_bytes, zqsig_mldsa_prepared *private_key,
                                       const zqsig_mldsa_message *message,
                                       const uint8_t random[ZQSIG_MLDSA_RANDOM_BYTES],
                                       uint32_t *attempts) {
  const zq_mldsa_key key = view(private_key, PRIVATE_KIND);
  return zq_mldsa_dispatch_sign(mldsa, signature, signature_bytes, &key, message, random, attempts);
}

zqsig_status zqsig_mldsa_verify_prepared(const zqsig_mldsa *mldsa, const uint8_t *signature,
                                         size_t signature_bytes, zqsig_mldsa_prepared *public_key,
                                         const zqsig_mldsa_message *message) {
  const zq_mldsa_key key = view(public_key, PUBLIC_KIND);
  return zq_mldsa_dispatch_verify(mldsa, signature, signature_bytes, &key, message);
}

zqsig_status zqsig_mldsa_release(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared) {
  if (prepared == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  zqsig_status status = ZQSIG_OK;
  const zq_mldsa_params *params =
      params_of(prepared, prepared->kind == PRIVATE_KIND ? PRIVATE_KIND : PUBLIC_KIND);
  if (params != NULL) {
    if (prepared->residency != 0) {
      status = mldsa == NULL || mldsa->accel == NULL
                   ? ZQSIG_BAD_ARGUMENT
                   : zq_mldsa_logic_release(mldsa->accel, &prepared->residency);
    }
    zq_wipe(prepared->owned, stored_bytes(params, prepared->kind));
  }
  zq_wipe(prepared, sizeof *prepared);
  return status;
}
