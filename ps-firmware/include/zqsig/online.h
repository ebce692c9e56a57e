/* Offline/online signing with an ML-DSA key: commitments are made while idle, so that little work
 * is left when the message comes.
 *
 * THIS IS NOT FIPS 204 SIGNING. The signatures verify as ML-DSA, but their masks come from the
 * caller's randomness and not from the message. A mask used twice gives the private key away. So
 * the randomness must be fresh, even across resets, and a pool must stay in RAM: never show it,
 * save it, or restore it from a snapshot. One call at a time may use a pool. */
#ifndef ZQSIG_ONLINE_H
#define ZQSIG_ONLINE_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/mldsa.h"
#include "zqsig/status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Storage for `count` commitments. Each attempt at a signature
 * takes one: 4.4, 5.1 or 3.9 on average, and one signature in a hundred takes more than about 20.
 */
#define ZQSIG_ONLINE_POOL_BYTES(set, count) \
  ((size_t)(count)*ZQSIG_MLDSA_BY_SET(set, 5376U, 7808U, 10624U))

/* The fields are private. A pool that has been moved or copied is refused. */
typedef struct zqsig_online_pool {
  const struct zqsig_online_pool *self;
  const zqsig_mldsa_prepared *key;
  uint8_t *storage;
  size_t storage_bytes;
  size_t count;
  zqsig_mldsa_set set;
  uint8_t key_hash[ZQSIG_MLDSA_KEY_HASH_BYTES];
  uint8_t chain[64];
} zqsig_online_pool;

/* Every call takes ZQSIG_MLDSA_DEFAULT, and the workspace of ZQSIG_MLDSA_CALL_SIGN_PREPARED.
 * Under ZQSIG_OFFLOAD_FULL, steps go to the logic call by call. */

/* Starts an empty pool, as large as the storage allows. The storage belongs to the pool, and the
 * key must stay prepared, until the pool is closed. */
zqsig_status zqsig_online_open(const zqsig_mldsa *mldsa, zqsig_online_pool *pool, void *storage,
                               size_t storage_bytes, const zqsig_mldsa_prepared *private_key);

/* The offline part: adds one commitment, or gives ZQSIG_POOL_FULL. A `random` that is NULL, or one
 * byte repeated, gives ZQSIG_NO_RANDOMNESS. */
zqsig_status zqsig_online_commit(const zqsig_mldsa *mldsa, zqsig_online_pool *pool,
                                 const uint8_t random[ZQSIG_MLDSA_RANDOM_BYTES]);

/* The commitments in the pool: 0 if it is not open. */
size_t zqsig_online_count(const zqsig_online_pool *pool);

/* The online part. Each attempt destroys a commitment, accepted or not. ZQSIG_POOL_EMPTY if none is
 * left: commit more and call again. `attempts`, unless NULL, gets the number destroyed, whatever
 * the result. */
zqsig_status zqsig_online_sign(const zqsig_mldsa *mldsa, uint8_t *signature, size_t signature_bytes,
                               zqsig_online_pool *pool, const zqsig_mldsa_message *message,
                               uint32_t *attempts);

/* Wipes the pool and its storage. A zeroed or closed pool may be closed again. */
void zqsig_online_close(zqsig_online_pool *pool);

#ifdef __cplusplus
}
#endif
#endif
