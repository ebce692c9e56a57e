/* A prepared key's storage holds the expanded key, with coefficients in [0, q); the encoded key;
 * the key's hash; and two words, its set and its kind. These come last, so that a copy which was
 * cut short is refused. A change of layout needs new kinds. */
#include <stdbool.h>
#include <string.h>

#include "accel/offload.h"
#include "common/blank.h"
#include "common/secret.h"
#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/api_checks.h"
#include "mldsa/logic.h"
#include "mldsa/portable.h"
#include "mldsa/private_key.h"
#include "mldsa/tuned.h"

/* Values that memory is unlikely to hold by accident. */
enum { PRIVATE_KIND = 0x5A715B5E, PUBLIC_KIND = 0x5A715B0C };

typedef struct {
  uint8_t key_hash[ZQ_MLDSA_TR_BYTES];
  uint32_t set;
  uint32_t kind;
} label;

static size_t expanded_polys(const zq_mldsa_params *params, uint32_t kind) {
  return kind == PRIVATE_KIND ? zq_mldsa_private_polys(params) : zq_mldsa_public_polys(params);
}

static size_t encoded_bytes(const zq_mldsa_params *params, uint32_t kind) {
  return kind == PRIVATE_KIND ? params->private_key_bytes : params->public_key_bytes;
}

static size_t label_offset(const zq_mldsa_params *params, uint32_t kind) {
  return expanded_polys(params, kind) * sizeof(zq_poly) + encoded_bytes(params, kind);
}

static size_t stored_bytes(const zq_mldsa_params *params, uint32_t kind) {
  return label_offset(params, kind) + sizeof(label);
}

static zqsig_status expand(const zq_mldsa_job *job, zqsig_mldsa_prepared *prepared,
                           const uint8_t *key, size_t key_bytes) {
  if (ZQSIG_WITH_SIGNING && prepared->kind == PRIVATE_KIND) {
    memcpy(prepared->key_hash, key + ZQ_MLDSA_PRIVATE_TR_OFFSET, ZQ_MLDSA_TR_BYTES);
    return ZQ_IS_PORTABLE(job) ? zq_mldsa_expand_private(job, prepared->owned, key)
                               : zq_tuned_expand_private(job, prepared->owned, key);
  }
  ZQ_TRY(zq_shake256(zq_mldsa_hasher(job), prepared->key_hash, ZQ_MLDSA_TR_BYTES, key, key_bytes));
  return ZQ_IS_PORTABLE(job) ? zq_mldsa_expand_public(job, prepared->owned, key)
                             : zq_tuned_expand_public(job, prepared->owned, key);
}

static zqsig_status fill(const zq_mldsa_job *job, zqsig_mldsa_prepared *prepared,
                         const uint8_t *key, size_t key_bytes) {
  zq_poly *const expanded = prepared->owned;
  const size_t polys = expanded_polys(job->params, prepared->kind);
  ZQ_TRY(expand(job, prepared, key, key_bytes));
  for (size_t i = 0; i < polys; i++) {
    for (size_t j = 0; j < ZQ_MLDSA_N; j++) {
      expanded[i].at[j] = zq_ring_lift(zq_ring_reduce(expanded[i].at[j]));
    }
  }
  label end = {.set = prepared->set, .kind = prepared->kind};
  memcpy(end.key_hash, prepared->key_hash, sizeof end.key_hash);
  memcpy(expanded + polys, key, key_bytes);
  memcpy((uint8_t *)(expanded + polys) + key_bytes, &end, sizeof end);

  /* Last, so that the offloaded steps above cannot displace it. */
  if (ZQ_OFFLOADS(job->accel, ZQSIG_OFFLOAD_FULL)) {
    return zq_mldsa_logic_prepare(job->accel, job->params, key, prepared->kind == PRIVATE_KIND,
                                  &prepared->residency);
  }
  return ZQSIG_OK;
}

static zqsig_status prepare(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared, uint32_t kind,
                            void *storage, size_t storage_bytes, const uint8_t *key,
                            size_t key_bytes) {
  zq_mldsa_job job;
  zq_wipe(prepared, sizeof *prepared);
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  if (prepared == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  ZQ_TRY(zq_mldsa_check_length(key, key_bytes, encoded_bytes(job.params, kind)));
  ZQ_TRY(zq_mldsa_check_memory(storage, storage_bytes, stored_bytes(job.params, kind)));
  if (ZQSIG_WITH_SIGNING && kind == PRIVATE_KIND) {
    ZQ_TRY(zq_mldsa_check_form(job.params, key));
  }

  *prepared =
      (zqsig_mldsa_prepared){.storage = storage, .owned = storage, .set = mldsa->set, .kind = kind};
  const zqsig_status status = fill(&job, prepared, key, key_bytes);
  if (status != ZQSIG_OK) {
    (void)zqsig_mldsa_release(mldsa, prepared);
  }
  zq_wipe_stack();
  return status;
}

#if ZQSIG_WITH_SIGNING
zqsig_status zqsig_mldsa_prepare_private(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared,
                                         void *storage, size_t storage_bytes,
                                         const uint8_t *private_key, size_t private_key_bytes) {
  return prepare(mldsa, prepared, PRIVATE_KIND, storage, storage_bytes, private_key,
                 private_key_bytes);
}
#endif

zqsig_status zqsig_mldsa_prepare_public(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared,
                                        void *storage, size_t storage_bytes,
                                        const uint8_t *public_key, size_t public_key_bytes) {
  return prepare(mldsa, prepared, PUBLIC_KIND, storage, storage_bytes, public_key,
                 public_key_bytes);
}

static zqsig_status check_stored_private(const zq_mldsa_params *params, const uint8_t *storage) {
  const size_t expanded_bytes = zq_mldsa_private_polys(params) * sizeof(zq_poly);
  if (zq_show_negative(zq_blank_mask(storage, expanded_bytes))) {
    return ZQSIG_BAD_KEY;
  }
  return zq_mldsa_check_form(params, storage + expanded_bytes);
}

zqsig_status zqsig_mldsa_attach(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared,
                                const void *storage, size_t storage_bytes) {
  zq_mldsa_job job;
  zq_wipe(prepared, sizeof *prepared);
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  if (prepared == NULL || zq_mldsa_check_memory(storage, 0, 0) != ZQSIG_OK) {
    return ZQSIG_BAD_ARGUMENT;
  }
  const uint32_t kind =
      storage_bytes == stored_bytes(job.params, PRIVATE_KIND) ? PRIVATE_KIND : PUBLIC_KIND;
  if (storage_bytes != stored_bytes(job.params, kind)) {
    return ZQSIG_BAD_KEY;
  }
  label end;
  memcpy(&end, (const uint8_t *)storage + label_offset(job.params, kind), sizeof end);
  if (end.set != (uint32_t)mldsa->set || end.kind != kind) {
    return ZQSIG_BAD_KEY;
  }
  if (ZQSIG_WITH_SIGNING && kind == PRIVATE_KIND) {
    ZQ_TRY(check_stored_private(job.params, storage));
  }
  *prepared = (zqsig_mldsa_prepared){.storage = storage, .set = mldsa->set, .kind = kind};
  memcpy(prepared->key_hash, end.key_hash, sizeof end.key_hash);
  return ZQSIG_OK;
}

/* NULL unless the key is prepared, and of this kind. */
static const zq_mldsa_params *params_of(const zqsig_mldsa_prepared *prepared, uint32_t kind) {
  return prepared != NULL && prepared->kind == kind ? zq_mldsa_params_of(prepared->set) : NULL;
}

static zq_mldsa_key view(const zqsig_mldsa_prepared *prepared, uint32_t kind) {
  const zq_mldsa_params *params = params_of(prepared, kind);
  if (params == NULL) {
    return (zq_mldsa_key){0};
  }
  const zq_poly *const expanded = prepared->storage;
  return (zq_mldsa_key){.encoded = (const uint8_t *)(expanded + expanded_polys(params, kind)),
                        .encoded_bytes = encoded_bytes(params, kind),
                        .hash = prepared->key_hash,
                        .expanded = expanded};
}

zq_mldsa_key zq_mldsa_private_key_of(const zqsig_mldsa_prepared *prepared) {
  return view(prepared, PRIVATE_KIND);
}

zq_mldsa_key zq_mldsa_public_key_of(const zqsig_mldsa_prepared *prepared) {
  return view(prepared, PUBLIC_KIND);
}

zqsig_status zqsig_mldsa_release(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared) {
  if (prepared == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  zqsig_status status = ZQSIG_OK;
  const zq_mldsa_params *params =
      params_of(prepared, prepared->kind == PRIVATE_KIND ? PRIVATE_KIND : PUBLIC_KIND);
  if (params != NULL) {
    if (ZQSIG_WITH_ACCEL && prepared->residency != 0) {
      status = mldsa == NULL || mldsa->accel == NULL || mldsa->accel == &zq_portable
                   ? ZQSIG_BAD_ARGUMENT
                   : zq_mldsa_logic_release(mldsa->accel, &prepared->residency);
    }
    zq_wipe(prepared->owned, stored_bytes(params, prepared->kind));
  }
  zq_wipe(prepared, sizeof *prepared);
  return status;
}
