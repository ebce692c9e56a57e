/* Offline/online signing. A commitment is stored as y, the low bits of w, and w1. The pool is a
 * stack, and a commitment is wiped from it before the message has any effect on it. */
#include "zqsig/online.h"

#include <stdbool.h>
#include <string.h>

#include "common/secret.h"
#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/api_checks.h"
#include "mldsa/message.h"
#include "mldsa/private_key.h"
#include "mldsa/tuned.h"
#include "mldsa/tuned_attempt.h"

static size_t commitment_bytes(const zq_mldsa_params *params) {
  return ZQSIG_ONLINE_POOL_BYTES(params->set, 1);
}

static bool is_open(const zqsig_online_pool *pool) {
  return pool != NULL && pool->self == pool;
}

static zqsig_status open_job(zq_mldsa_job *job, zq_mldsa_key *key, const zqsig_mldsa *mldsa,
                             const zqsig_mldsa_prepared *private_key) {
  ZQ_TRY(zq_mldsa_open_job(job, mldsa));
  if (job->variant != ZQSIG_MLDSA_DEFAULT) {
    return ZQSIG_BAD_ARGUMENT;
  }
  *key = zq_mldsa_private_key_of(private_key);
  ZQ_TRY(zq_mldsa_check_length(key->encoded, key->encoded_bytes, job->params->private_key_bytes));
  return zq_mldsa_check_seeds(key->encoded);
}

/* Refuses a pool whose key has been released, or has given way to another. */
static zqsig_status resume(zq_mldsa_job *job, zq_mldsa_key *key, const zqsig_mldsa *mldsa,
                           const zqsig_online_pool *pool) {
  if (!is_open(pool)) {
    return ZQSIG_BAD_ARGUMENT;
  }
  ZQ_TRY(open_job(job, key, mldsa, pool->key));
  if (job->params->set != pool->set ||
      !zq_equal(pool->key_hash, key->hash, sizeof pool->key_hash)) {
    return ZQSIG_BAD_KEY;
  }
  return zq_mldsa_check_workspace(mldsa, ZQSIG_MLDSA_CALL_SIGN_PREPARED);
}

static ZQ_INLINE void clean_up(const zqsig_mldsa *mldsa) {
  zq_wipe(mldsa->workspace,
          zqsig_mldsa_workspace_bytes(mldsa->set, mldsa->variant, ZQSIG_MLDSA_CALL_SIGN_PREPARED));
  zq_wipe_stack();
}

zqsig_status zqsig_online_open(const zqsig_mldsa *mldsa, zqsig_online_pool *pool, void *storage,
                               size_t storage_bytes, const zqsig_mldsa_prepared *private_key) {
  zq_mldsa_job job;
  zq_mldsa_key key;
  if (pool == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  zq_wipe(pool, sizeof *pool);
  ZQ_TRY(open_job(&job, &key, mldsa, private_key));
  if (storage == NULL || storage_bytes < commitment_bytes(job.params)) {
    return ZQSIG_WORKSPACE_TOO_SMALL;
  }
  *pool = (zqsig_online_pool){.self = pool,
                              .key = private_key,
                              .storage = storage,
                              .storage_bytes = storage_bytes,
                              .set = mldsa->set};
  memcpy(pool->key_hash, key.hash, sizeof pool->key_hash);
  return ZQSIG_OK;
}

/* What a dead source gives, and what zqsig_mldsa_deterministic is. */
static bool is_stuck(const uint8_t *random) {
  bool stuck = zq_equal(random, random + 1, ZQSIG_MLDSA_RANDOM_BYTES - 1);
  ZQ_DECLASSIFY(&stuck, sizeof stuck);
  return stuck;
}

/* Each seed depends on the key and on all the randomness so far, so that a source which repeats
 * itself repeats no mask while the pool is open. The input is longer than FIPS 204's K, rnd and mu,
 * so that no ordinary signature shares a mask. */
static zqsig_status next_seed(const zq_mldsa_job *job, zqsig_online_pool *pool,
                              const zq_mldsa_key *key, const uint8_t *random) {
  static const uint8_t domain[] = {'p', 'o', 'o', 'l'};
  zq_attempt *const a = job->workspace;
  zq_shake256_start(&a->sponge, job->accel);
  zq_sponge_absorb(&a->sponge, key->encoded + ZQ_MLDSA_PRIVATE_K_OFFSET, ZQ_MLDSA_K_BYTES);
  zq_sponge_absorb(&a->sponge, random, ZQSIG_MLDSA_RANDOM_BYTES);
  zq_sponge_absorb(&a->sponge, pool->chain, sizeof pool->chain);
  zq_sponge_absorb(&a->sponge, domain, sizeof domain);
  ZQ_TRY(zq_sponge_squeeze(&a->sponge, a->mask_seed, sizeof a->mask_seed));
  ZQ_TRY(zq_sponge_squeeze(&a->sponge, a->mu, sizeof pool->chain));
  memcpy(pool->chain, a->mu, sizeof pool->chain); /* only now, since a failure gives zeros */
  return ZQSIG_OK;
}

/* In the workspace, y and the low bits are l + k polynomials in a row. */
static void push(const zq_mldsa_job *job, zqsig_online_pool *pool) {
  const zq_mldsa_params *params = job->params;
  const zq_attempt *const a = job->workspace;
  uint8_t *at = pool->storage + pool->count * commitment_bytes(params);
  for (size_t i = 0; i < (size_t)params->l + params->k; i++, at += params->z_bytes) {
    zq_tuned_pack_z(params, at, &a->polys[i]);
  }
  memcpy(at, a->w1, params->k * params->w1_bytes);
  pool->count++;
}

static void pop(const zq_mldsa_job *job, zqsig_online_pool *pool) {
  const zq_mldsa_params *params = job->params;
  zq_attempt *const a = job->workspace;
  uint8_t *const commitment = pool->storage + --pool->count * commitment_bytes(params);
  const uint8_t *at = commitment;
  for (size_t i = 0; i < (size_t)params->l + params->k; i++, at += params->z_bytes) {
    zq_tuned_unpack_z(params, &a->polys[i], at);
  }
  memcpy(a->w1, at, params->k * params->w1_bytes);
  zq_wipe(commitment, commitment_bytes(params));
}

static ZQ_OWN_FRAME zqsig_status commit(const zq_mldsa_job *job, zqsig_online_pool *pool,
                                        const zq_mldsa_key *key, const uint8_t *random) {
  ZQ_TRY(next_seed(job, pool, key, random));
  ZQ_TRY(zq_attempt_commit(job, key->expanded, 0));
  push(job, pool);
  return ZQSIG_OK;
}

zqsig_status zqsig_online_commit(const zqsig_mldsa *mldsa, zqsig_online_pool *pool,
                                 const uint8_t random[ZQSIG_MLDSA_RANDOM_BYTES]) {
  zq_mldsa_job job;
  zq_mldsa_key key;
  ZQ_TRY(resume(&job, &key, mldsa, pool));
  if (random == NULL || is_stuck(random)) {
    return ZQSIG_NO_RANDOMNESS;
  }
  const size_t bytes = commitment_bytes(job.params);
  if (pool->storage_bytes - pool->count * bytes < bytes) {
    return ZQSIG_POOL_FULL;
  }
  const zqsig_status status = commit(&job, pool, &key, random);
  clean_up(mldsa);
  return status;
}

size_t zqsig_online_count(const zqsig_online_pool *pool) {
  return is_open(pool) ? pool->count : 0;
}

static ZQ_OWN_FRAME zqsig_status search(const zq_mldsa_job *job, uint8_t *signature,
                                        zqsig_online_pool *pool, const zq_mldsa_key *key,
                                        const zqsig_mldsa_message *message) {
  zq_attempt *const a = job->workspace;
  ZQ_TRY(zq_mldsa_hash_message(job, &a->sponge, a->mu, key, message));
  for (bool accepted = false; !accepted;) {
    if (pool->count == 0) {
      return ZQSIG_POOL_EMPTY;
    }
    pop(job, pool);
    ZQ_TRY(zq_attempt_respond(job, signature, key, &accepted));
  }
  return ZQSIG_OK;
}

static zqsig_status sign(const zqsig_mldsa *mldsa, uint8_t *signature, size_t signature_bytes,
                         zqsig_online_pool *pool, const zqsig_mldsa_message *message) {
  zq_mldsa_job job;
  zq_mldsa_key key;
  ZQ_TRY(resume(&job, &key, mldsa, pool));
  ZQ_TRY(zq_mldsa_check_output(signature, signature_bytes, job.params->signature_bytes));
  ZQ_TRY(zq_mldsa_check_message(message));
  const zqsig_status status = search(&job, signature, pool, &key, message);
  clean_up(mldsa);
  return status;
}

zqsig_status zqsig_online_sign(const zqsig_mldsa *mldsa, uint8_t *signature, size_t signature_bytes,
                               zqsig_online_pool *pool, const zqsig_mldsa_message *message,
                               uint32_t *attempts) {
  const size_t before = zqsig_online_count(pool);
  const zqsig_status status = sign(mldsa, signature, signature_bytes, pool, message);
  if (status != ZQSIG_OK) {
    zq_wipe(signature, signature_bytes);
  }
  if (attempts != NULL) {
    *attempts = (uint32_t)(before - zqsig_online_count(pool));
  }
  return status;
}

void zqsig_online_close(zqsig_online_pool *pool) {
  if (is_open(pool)) {
    zq_wipe(pool->storage, pool->storage_bytes);
  }
  zq_wipe(pool, sizeof *pool);
}
