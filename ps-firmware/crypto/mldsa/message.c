#include "mldsa/message.h"

#include <stdbool.h>
#include <string.h>

#include "common/try.h"
#include "hash/sponge.h"

/* The DER of 2.16.840.1.101.3.4.2.x, without x. */
static const uint8_t hash_arc[10] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02};

static bool is_well_formed(const zqsig_mldsa_message *message) {
  if ((message->data == NULL && message->data_bytes > 0) ||
      (message->context == NULL && message->context_bytes > 0)) {
    return false;
  }
  const bool bare = message->hash == ZQSIG_NO_HASH && message->context_bytes == 0;
  switch (message->form) {
    case ZQSIG_MLDSA_PURE:
      return message->hash == ZQSIG_NO_HASH;
    case ZQSIG_MLDSA_PREHASH:
      return message->data_bytes > 0 && message->data_bytes == zqsig_hash_bytes(message->hash);
    case ZQSIG_MLDSA_INTERNAL:
      return bare;
    case ZQSIG_MLDSA_MU:
      return bare && message->data_bytes == ZQSIG_MLDSA_MU_BYTES;
  }
  return false;
}

static void append(zq_mldsa_message *framed, const uint8_t *data, size_t bytes) {
  if (bytes > 0) {
    framed->pieces[framed->piece_count++] = (zq_piece){data, bytes};
    framed->total_bytes += bytes;
  }
}

zqsig_status zq_mldsa_check_message(const zqsig_mldsa_message *message) {
  if (message == NULL || !is_well_formed(message)) {
    return ZQSIG_BAD_ARGUMENT;
  }
  return message->context_bytes > ZQSIG_MLDSA_MAX_CONTEXT_BYTES ? ZQSIG_CONTEXT_TOO_LONG : ZQSIG_OK;
}

zqsig_status zq_mldsa_frame_message(zq_mldsa_frame *frame, const zqsig_mldsa_message *message) {
  ZQ_TRY(zq_mldsa_check_message(message));
  zq_mldsa_message *const framed = &frame->message;
  framed->mu = message->form == ZQSIG_MLDSA_MU ? message->data : NULL;
  framed->piece_count = 0;
  framed->total_bytes = 0;
  if (message->form == ZQSIG_MLDSA_PURE || message->form == ZQSIG_MLDSA_PREHASH) {
    frame->prefix[0] = message->form == ZQSIG_MLDSA_PREHASH;
    frame->prefix[1] = (uint8_t)message->context_bytes;
    append(framed, frame->prefix, sizeof frame->prefix);
    append(framed, message->context, message->context_bytes);
  }
  if (message->form == ZQSIG_MLDSA_PREHASH) {
    memcpy(frame->hash_oid, hash_arc, sizeof hash_arc);
    frame->hash_oid[sizeof hash_arc] = (uint8_t)message->hash;
    append(framed, frame->hash_oid, sizeof frame->hash_oid);
  }
  if (message->form != ZQSIG_MLDSA_MU) {
    append(framed, message->data, message->data_bytes);
  }
  return ZQSIG_OK;
}

/* Starts the sponge with tr and M'. `scratch` has room for tr. */
static ZQ_INLINE zqsig_status start_mu(const zq_mldsa_job *job, zqsig_sponge *sponge,
                                       uint8_t *scratch, const uint8_t *key, size_t key_bytes,
                                       const zqsig_mldsa_message *message) {
  zq_mldsa_frame frame;
  ZQ_TRY(zq_mldsa_frame_message(&frame, message));
  const uint8_t *tr = key;
  if (key_bytes == job->params->public_key_bytes) {
    zq_shake256_start(sponge, zq_mldsa_hasher(job));
    zq_sponge_absorb(sponge, key, key_bytes);
    ZQ_TRY(zq_sponge_squeeze(sponge, scratch, ZQ_MLDSA_TR_BYTES));
    tr = scratch;
  } else if (key_bytes == job->params->private_key_bytes) {
    tr = key + ZQ_MLDSA_PRIVATE_TR_OFFSET;
  } else if (key_bytes != ZQ_MLDSA_TR_BYTES) {
    return ZQSIG_BAD_KEY;
  }
  zq_shake256_start(sponge, zq_mldsa_hasher(job));
  zq_sponge_absorb(sponge, tr, ZQ_MLDSA_TR_BYTES);
  for (size_t i = 0; i < frame.message.piece_count; i++) {
    zq_sponge_absorb(sponge, frame.message.pieces[i].data, frame.message.pieces[i].bytes);
  }
  return zq_sponge_status(sponge);
}

zqsig_status zq_mldsa_start_mu(const zq_mldsa_job *job, zqsig_sponge *sponge, const uint8_t *key,
                               size_t key_bytes, const zqsig_mldsa_message *head) {
  uint8_t key_hash[ZQ_MLDSA_TR_BYTES];
  return start_mu(job, sponge, key_hash, key, key_bytes, head);
}

zqsig_status zq_mldsa_hash_message(const zq_mldsa_job *job, zqsig_sponge *sponge, uint8_t *mu,
                                   const zq_mldsa_key *key, const zqsig_mldsa_message *message) {
  if (message->form == ZQSIG_MLDSA_MU) {
    memcpy(mu, message->data, ZQSIG_MLDSA_MU_BYTES);
    return ZQSIG_OK;
  }
  const bool hashed = key->hash != NULL;
  ZQ_TRY(start_mu(job, sponge, mu, hashed ? key->hash : key->encoded,
                  hashed ? ZQ_MLDSA_TR_BYTES : key->encoded_bytes, message));
  return zq_sponge_squeeze(sponge, mu, ZQSIG_MLDSA_MU_BYTES);
}

zqsig_status zq_mldsa_mask_seed(const zq_mldsa_job *job, zqsig_sponge *sponge, uint8_t *seed,
                                const uint8_t *private_key, const uint8_t *rnd, const uint8_t *mu) {
  zq_shake256_start(sponge, zq_mldsa_hasher(job));
  zq_sponge_absorb(sponge, private_key + ZQ_MLDSA_PRIVATE_K_OFFSET, ZQ_MLDSA_K_BYTES);
  zq_sponge_absorb(sponge, rnd, ZQSIG_MLDSA_RANDOM_BYTES);
  zq_sponge_absorb(sponge, mu, ZQSIG_MLDSA_MU_BYTES);
  return zq_sponge_squeeze(sponge, seed, ZQ_MLDSA_SECRET_SEED_BYTES);
}
