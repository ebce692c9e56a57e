#include "stream/slh_hash.h"

#include <stdbool.h>
#include <string.h>

#include "common/bytes.h"
#include "common/try.h"
#include "hash/sha2.h"
#include "hash/sponge.h"

enum { ADDRESS_BYTES = 32, SHORT_ADDRESS_BYTES = 22 };

static void store_last_words(uint8_t out[12], const zq_slh_address *address) {
  zq_store_big32(out, address->key_pair);
  zq_store_big32(out + 4, address->height);
  zq_store_big32(out + 8, address->index);
}

static void store_address(uint8_t out[ADDRESS_BYTES], const zq_slh_address *address) {
  zq_store_big32(out, address->layer);
  zq_store_big32(out + 4, 0);
  zq_store_big32(out + 8, (uint32_t)(address->tree >> 32));
  zq_store_big32(out + 12, (uint32_t)address->tree);
  zq_store_big32(out + 16, address->type);
  store_last_words(out + 20, address);
}

/* The form that the SHA-2 sets hash. */
static void store_short_address(uint8_t out[SHORT_ADDRESS_BYTES], const zq_slh_address *address) {
  out[0] = address->layer;
  zq_store_big32(out + 1, (uint32_t)(address->tree >> 32));
  zq_store_big32(out + 5, (uint32_t)address->tree);
  out[9] = address->type;
  store_last_words(out + 10, address);
}

static void add_zeros(const zq_slh_kind *kind, zq_slh_state *state, size_t bytes) {
  static const uint8_t zeros[8] = {0};
  for (; bytes > 0; bytes -= sizeof zeros) kind->add(state, zeros, sizeof zeros);
}

void zq_slh_prepare(zq_slh_hasher *hasher, const zq_slh_kind *kind, zqsig_accel *accel,
                    const uint8_t *seed, size_t n) {
  zq_slh_state *const state = &hasher->seeded;
  hasher->kind = kind;
  hasher->n = n;
  if (kind->sha2_digest_bytes != 0) {
    zq_sha256_start(&state->narrow);
    zq_sha256_update(&state->narrow, seed, n);
    add_zeros(&zq_slh_sha256, state, ZQ_SHA256_BLOCK_BYTES - n);
    memcpy(hasher->narrow_seed, state->narrow.chain, sizeof hasher->narrow_seed);
  }
  if (kind != &zq_slh_sha256) {
    kind->start(state, accel);
    kind->add(state, seed, n);
    if (kind->sha2_digest_bytes != 0) add_zeros(kind, state, sizeof state->wide.block - n);
  }
}

void zq_slh_open(const zq_slh_hasher *hasher, zq_slh_state *state, const zq_slh_address *address) {
  const bool is_short = hasher->kind->sha2_digest_bytes != 0;
  uint8_t bytes[ADDRESS_BYTES];
  (is_short ? store_short_address : store_address)(bytes, address);
  memcpy(state, &hasher->seeded, sizeof *state);
  hasher->kind->add(state, bytes, is_short ? SHORT_ADDRESS_BYTES : ADDRESS_BYTES);
}

zqsig_status zq_slh_digest(const zq_slh_hasher *hasher, zq_slh_state *state,
                           const uint8_t *r_and_seed, uint8_t *out, size_t bytes) {
  const zq_slh_kind *const kind = hasher->kind;
  const size_t step = kind->sha2_digest_bytes;
  if (step == 0) return kind->finish(state, out, bytes);

  uint8_t inner[ZQSIG_MAX_DIGEST_BYTES];
  uint8_t counter[4] = {0};
  ZQ_TRY(kind->finish(state, inner, step));
  for (size_t done = 0; done < bytes; done += step, counter[3]++) { /* MGF1 */
    kind->start(state, NULL);
    kind->add(state, r_and_seed, 2 * hasher->n);
    kind->add(state, inner, step);
    kind->add(state, counter, sizeof counter);
    ZQ_TRY(kind->finish(state, out + done, bytes - done < step ? bytes - done : step));
  }
  return ZQSIG_OK;
}

/* ---- SHA-2 ---- */

/* F is nearly all of the work, and one block. That is padded once, and only its node and the last
 * byte of its address change along the chain. */
static zqsig_status sha256_chain(const zq_slh_hasher *hasher, zq_slh_state *scratch,
                                 zq_slh_address *address, uint8_t *node, unsigned count) {
  const size_t n = hasher->n;
  uint32_t *const chain = scratch->narrow.chain;
  uint8_t *const block = memset(scratch->narrow.block, 0, ZQ_SHA256_BLOCK_BYTES);
  uint8_t *const value = block + SHORT_ADDRESS_BYTES;
  store_short_address(block, address);
  memcpy(value, node, n);
  value[n] = 0x80;
  zq_store_big32(block + ZQ_SHA256_BLOCK_BYTES - 4,
                 (uint32_t)(8 * (ZQ_SHA256_BLOCK_BYTES + SHORT_ADDRESS_BYTES + n)));
  for (; count > 0; count--, block[SHORT_ADDRESS_BYTES - 1]++) {
    memcpy(chain, hasher->narrow_seed, sizeof hasher->narrow_seed);
    zq_sha256_compress(chain, block, 1);
    for (size_t i = 0; i < n / 4; i++) zq_store_big32(value + 4 * i, chain[i]);
  }
  memcpy(node, value, n);
  return ZQSIG_OK;
}

static void sha256_start(zq_slh_state *state, zqsig_accel *accel) {
  (void)accel;
  zq_sha256_start(&state->narrow);
}

static void sha256_add(zq_slh_state *state, const uint8_t *in, size_t bytes) {
  zq_sha256_update(&state->narrow, in, bytes);
}

static zqsig_status sha256_finish(zq_slh_state *state, uint8_t *out, size_t bytes) {
  zq_sha256_finish(&state->narrow, out, bytes);
  return ZQSIG_OK;
}

static void sha512_start(zq_slh_state *state, zqsig_accel *accel) {
  (void)accel;
  zq_sha2_start(&state->wide, ZQSIG_SHA512);
}

static void sha512_add(zq_slh_state *state, const uint8_t *in, size_t bytes) {
  zq_sha2_update(&state->wide, ZQSIG_SHA512, in, bytes);
}

static zqsig_status sha512_finish(zq_slh_state *state, uint8_t *out, size_t bytes) {
  zq_sha2_finish(&state->wide, ZQSIG_SHA512, out, bytes);
  return ZQSIG_OK;
}

const zq_slh_kind zq_slh_sha256 = {sha256_start, sha256_add, sha256_finish, sha256_chain, 32};
const zq_slh_kind zq_slh_sha512 = {sha512_start, sha512_add, sha512_finish, sha256_chain, 64};

/* ---- SHAKE ---- */

static void shake_start(zq_slh_state *state, zqsig_accel *accel) {
  zq_shake256_start(&state->sponge, accel);
}

static void shake_add(zq_slh_state *state, const uint8_t *in, size_t bytes) {
  zq_sponge_absorb(&state->sponge, in, bytes);
}

static zqsig_status shake_finish(zq_slh_state *state, uint8_t *out, size_t bytes) {
  return zq_sponge_squeeze(&state->sponge, out, bytes);
}

static zqsig_status shake_chain(const zq_slh_hasher *hasher, zq_slh_state *scratch,
                                zq_slh_address *address, uint8_t *node, unsigned count) {
  for (; count > 0; count--, address->index++) {
    zq_slh_open(hasher, scratch, address);
    shake_add(scratch, node, hasher->n);
    ZQ_TRY(shake_finish(scratch, node, hasher->n));
  }
  return ZQSIG_OK;
}

const zq_slh_kind zq_slh_shake = {shake_start, shake_add, shake_finish, shake_chain, 0};
