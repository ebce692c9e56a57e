/* The six SHA-2 functions. `id` is one of them, and the same in every call on one state. */
#ifndef ZQ_SHA2_H
#define ZQ_SHA2_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/hash.h"

void zq_sha2_start(zqsig_sha2 *sha, zqsig_hash_id id);
void zq_sha2_update(zqsig_sha2 *sha, zqsig_hash_id id, const uint8_t *in, size_t bytes);

/* Writes the first `bytes` of the final chaining value. The caller wipes the state. */
void zq_sha2_finish(zqsig_sha2 *sha, zqsig_hash_id id, uint8_t *out, size_t bytes);

#endif
