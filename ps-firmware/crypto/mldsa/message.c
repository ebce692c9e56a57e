#include "mldsa/message.h"

#include <stdbool.h>
#include <string.h>

#include "common/secret.h"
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

zqsig_status zq_mldsa_frame_message(zq_mldsa_frame *frame, const zqsig_mldsa_message *message) {
  if (message == NULL || !is_well_formed(message)) {
    return ZQSIG_BAD_ARGUMENT;
  }
  if (message->context_bytes > ZQSIG_MLDSA_MAX_CONTEXT_BYTES) {
    return ZQSIG_CONTEXT_TOO_LONG;
  }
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

/* Absorbs tr and the pieces into a sponge that has been started. */
static zqsig_status absorb_head(zqsig_sponge *sponge, const zq_mldsa_params *params,
                                const uint8_t *key, size_t key_bytes,
                                const zq_mldsa_message *framed) {
  uint8_t key_hash[ZQ_MLDSA_TR_BYTES];
  const uint8_t *tr = key;
  if (key_bytes == params->public_key_bytes) {
    ZQ_TRY(zq_shake256(sponge->accel, key_hash, sizeof key_hash, key, key_bytes));
    tr = key_hash;
  } else if (key_bytes == params->private_key_bytes) {
    tr = key + ZQ_MLDSA_PRIVATE_TR_OFFSET;
  } else if (key_bytes != ZQ_MLDSA_TR_BYTES) {
    return ZQSIG_BAD_KEY;
  }
  zq_sponge_absorb(sponge, tr, ZQ_MLDSA_TR_BYTES);
  for (size_t i = 0; i < framed->piece_count; i++) {
    zq_sponge_absorb(sponge, framed->pieces[i].data, framed->pieces[i].bytes);
  }
  return zq_sponge_status(sponge);
}

zqsig_status zq_mldsa_frame_to_mu(const zq_mldsa_job *job, zq_mldsa_frame *frame,
                                  const uint8_t *key, size_t key_bytes) {
  if (frame->message.mu != NULL) {
    return ZQSIG_OK;
  }
  zqsig_sponge sponge;
  zq_shake256_start(&sponge, job->accel);
  ZQ_TRY(absorb_head(&sponge, job->params, key, key_bytes, &frame->message));
  frame->message = (zq_mldsa_message){.mu = frame->mu};
  return zq_sponge_finish(&sponge, frame->mu, sizeof frame->mu);
}

static zqsig_status start_stream(zqsig_sponge *sponge, const zqsig_mldsa *mldsa, const uint8_t *key,
                                 size_t key_bytes, const zqsig_mldsa_message *head) {
  const zq_mldsa_params *params = mldsa == NULL ? NULL : zq_mldsa_params_of(mldsa->set);
  zq_mldsa_frame frame;
  ZQ_TRY(zq_mldsa_frame_message(&frame, head));
  if (params == NULL || key == NULL ||
      (head->form != ZQSIG_MLDSA_PURE && head->form != ZQSIG_MLDSA_INTERNAL)) {
    return ZQSIG_BAD_ARGUMENT;
  }
  return absorb_head(sponge, params, key, key_bytes, &frame.message);
}

zqsig_status zqsig_mldsa_mu_start(zqsig_mldsa_mu *stream, const zqsig_mldsa *mldsa,
                                  const uint8_t *key, size_t key_bytes,
                                  const zqsig_mldsa_message *head) {
  if (stream == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  zq_shake256_start(&stream->sponge, mldsa == NULL ? NULL : mldsa->accel);
  const zqsig_status status = start_stream(&stream->sponge, mldsa, key, key_bytes, head);
  if (status != ZQSIG_OK) {
    zq_sponge_fail(&stream->sponge, status);
  }
  return status;
}

zqsig_status zqsig_mldsa_mu_update(zqsig_mldsa_mu *stream, const uint8_t *piece, size_t bytes) {
  if (stream == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  zq_sponge_absorb(&stream->sponge, piece, bytes);
  return zq_sponge_status(&stream->sponge);
}

zqsig_status zqsig_mldsa_mu_finish(zqsig_mldsa_mu *stream, uint8_t mu[ZQSIG_MLDSA_MU_BYTES]) {
  if (stream == NULL) {
    zq_wipe(mu, ZQSIG_MLDSA_MU_BYTES);
    return ZQSIG_BAD_ARGUMENT;
  }
  return zq_sponge_finish(&stream->sponge, mu, ZQSIG_MLDSA_MU_BYTES);
}
