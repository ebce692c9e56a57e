#include "zqsig/hash.h"

#include <stdbool.h>

#include "common/secret.h"
#include "hash/sha2.h"
#include "hash/sponge.h"

static bool is_sha2(zqsig_hash_id id) {
  return id >= ZQSIG_SHA256 && id <= ZQSIG_SHA512_256;
}

static bool is_shake(zqsig_hash_id id) {
  return id == ZQSIG_SHAKE128 || id == ZQSIG_SHAKE256;
}

/* A zeroed or finished hash has no id. */
static zqsig_status status_of(const zqsig_hash *hash) {
  return hash == NULL || hash->id == ZQSIG_NO_HASH ? ZQSIG_BAD_ARGUMENT : hash->status;
}

size_t zqsig_hash_bytes(zqsig_hash_id id) {
  static const uint8_t lengths[] = {
      [ZQSIG_SHA256] = 32,   [ZQSIG_SHA384] = 48,     [ZQSIG_SHA512] = 64,
      [ZQSIG_SHA224] = 28,   [ZQSIG_SHA512_224] = 28, [ZQSIG_SHA512_256] = 32,
      [ZQSIG_SHA3_224] = 28, [ZQSIG_SHA3_256] = 32,   [ZQSIG_SHA3_384] = 48,
      [ZQSIG_SHA3_512] = 64, [ZQSIG_SHAKE128] = 32,   [ZQSIG_SHAKE256] = 64};
  return (size_t)id < sizeof lengths ? lengths[id] : 0;
}

zqsig_status zqsig_hash_start(zqsig_hash *hash, zqsig_accel *accel, zqsig_hash_id id) {
  const size_t digest_bytes = zqsig_hash_bytes(id);
  if (hash == NULL || digest_bytes == 0) {
    zq_wipe(hash, sizeof *hash);
    return ZQSIG_BAD_ARGUMENT;
  }
  if (is_sha2(id)) {
    zq_sha2_start(&hash->state.sha2, id);
  } else if (is_shake(id)) {
    zq_sponge_start(&hash->state.sponge, accel, (uint8_t)(200 - digest_bytes), ZQ_SHAKE_SUFFIX);
  } else {
    zq_sponge_start(&hash->state.sponge, accel, (uint8_t)(200 - 2 * digest_bytes), ZQ_SHA3_SUFFIX);
  }
  hash->id = id;
  hash->status = ZQSIG_OK;
  return ZQSIG_OK;
}

zqsig_status zqsig_hash_update(zqsig_hash *hash, const uint8_t *in, size_t bytes) {
  if (status_of(hash) != ZQSIG_OK) {
    return status_of(hash);
  }
  if (in == NULL && bytes > 0) {
    hash->status = ZQSIG_BAD_ARGUMENT;
  } else if (is_sha2(hash->id)) {
    zq_sha2_update(&hash->state.sha2, hash->id, in, bytes);
  } else {
    zq_sponge_absorb(&hash->state.sponge, in, bytes);
    hash->status = zq_sponge_status(&hash->state.sponge);
  }
  return hash->status;
}

zqsig_status zqsig_hash_squeeze(zqsig_hash *hash, uint8_t *out, size_t bytes) {
  if (status_of(hash) == ZQSIG_OK) {
    hash->status = is_shake(hash->id) ? zq_sponge_squeeze(&hash->state.sponge, out, bytes)
                                      : ZQSIG_BAD_ARGUMENT;
  }
  if (status_of(hash) != ZQSIG_OK) {
    zq_wipe(out, bytes);
  }
  return status_of(hash);
}

static zqsig_status finish(zqsig_hash *hash, uint8_t *out, size_t bytes) {
  if (!is_shake(hash->id) && (out == NULL || bytes != zqsig_hash_bytes(hash->id))) {
    return ZQSIG_BAD_ARGUMENT;
  }
  if (is_sha2(hash->id)) {
    zq_sha2_finish(&hash->state.sha2, hash->id, out, bytes);
    return ZQSIG_OK;
  }
  return zq_sponge_squeeze(&hash->state.sponge, out, bytes);
}

zqsig_status zqsig_hash_finish(zqsig_hash *hash, uint8_t *out, size_t bytes) {
  const zqsig_status status =
      status_of(hash) == ZQSIG_OK ? finish(hash, out, bytes) : status_of(hash);
  if (status != ZQSIG_OK) {
    zq_wipe(out, bytes);
  }
  zq_wipe(hash, sizeof *hash);
  zq_wipe_shallow_stack();
  return status;
}

zqsig_status zqsig_hash_digest(zqsig_accel *accel, zqsig_hash_id id, uint8_t *out, size_t out_bytes,
                               const uint8_t *in, size_t in_bytes) {
  zqsig_hash hash;
  (void)zqsig_hash_start(&hash, accel, id);
  (void)zqsig_hash_update(&hash, in, in_bytes);
  return zqsig_hash_finish(&hash, out, out_bytes);
}
