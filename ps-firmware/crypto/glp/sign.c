#include <string.h>

#include "common/bytes.h"
#include "common/try.h"
#include "glp/job.h"

/* An attempt passes with a chance of 0.134, so none of these with one below 2^-200. */
enum { MAX_ATTEMPTS = 1024 };

/* The masks depend on all that can change a challenge: a mask used twice gives the key away. */
static void derive_stream_key(const zq_glp_job *job, const uint8_t *private_key,
                              const uint8_t *message, size_t message_bytes, const uint8_t *random) {
  enum { KEY_AT = 96, RANDOM_AT = KEY_AT + ZQSIG_GLP_PRIVATE_KEY_BYTES };
  enum { HEAD_BYTES = RANDOM_AT + ZQSIG_GLP_RANDOM_BYTES };
  static const uint8_t label[KEY_AT] = "zqsig GLP-I masks";
  zq_glp_secrets *w = job->workspace;
  memcpy(w->bytes, label, sizeof label);
  memcpy(w->bytes + KEY_AT, private_key, ZQSIG_GLP_PRIVATE_KEY_BYTES);
  memcpy(w->bytes + RANDOM_AT, random, ZQSIG_GLP_RANDOM_BYTES);
  ZQ_GLP_RUN(job, digest, w->stream_key, sizeof w->stream_key, w->bytes, HEAD_BYTES, message,
             message_bytes);
}

static bool draw_masks(const zq_glp_job *job, uint32_t attempt) {
  zq_glp_secrets *w = job->workspace;
  uint32_t faults = 0;
  for (uint32_t half = 0; half < 2; half++) {
    ZQ_GLP_RUN(job, stream, w->words, w->stream_key, 2 * attempt + half);
    faults |= ZQ_GLP_RUN(job, draw_mask, w->y[half], w->words);
  }
  return !zq_glp_show_any(faults);
}

static bool has_room_for_exceptions(const uint8_t *codes) {
  uint32_t count = 0;
  for (size_t i = 0; i < ZQ_GLP_PAIRS_BYTES; i += 4) {
    const uint32_t marks = zq_glp_exceptions_in(zq_load32(codes + i));
    const uint32_t by_nibble = (marks + (marks >> 2)) & 0x33333333U;
    count += ((by_nibble + (by_nibble >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
  }
  return !zq_show_negative(ZQ_GLP_MAX_EXCEPTIONS - (int32_t)count);
}

/* If it passes, it leaves z1 and z2 in place of the masks, and the codes in `bytes`. */
static bool run_attempt(const zq_glp_job *job, uint8_t *hash, uint32_t attempt,
                        const uint8_t *message, size_t message_bytes) {
  zq_glp_secrets *w = job->workspace;
  if (!draw_masks(job, attempt)) return false;
  ZQ_GLP_RUN(job, multiply, w->u, w->y[0]);
  ZQ_GLP_RUN(job, add_and_round, w->bytes, w->u, w->y[1]);
  ZQ_GLP_RUN(job, digest, hash, ZQ_GLP_HASH_BYTES, w->bytes, ZQ_GLP_N, message, message_bytes);
  ZQ_DECLASSIFY(hash, ZQ_GLP_HASH_BYTES);

  zq_glp_challenge c;
  zq_glp_read_challenge(&c, hash);
  for (size_t half = 0; half < 2; half++) {
    if (zq_glp_show_any(ZQ_GLP_RUN(job, respond, w->y[half], w->s[half], &c))) return false;
  }
  ZQ_GLP_RUN(job, compress, w->bytes, w->u, w->y[1]);
  return has_room_for_exceptions(w->bytes);
}

static void store16(uint8_t *out, int16_t value) {
  out[0] = (uint8_t)value;
  out[1] = (uint8_t)(value >> 8);
}

static void pack(uint8_t *restrict signature, const uint8_t *hash, const zq_glp_secrets *w) {
  uint8_t *codes = signature + ZQ_GLP_CODES_OFFSET;
  uint8_t *slot = signature + ZQ_GLP_EXCEPTIONS_OFFSET;
  memcpy(signature, hash, ZQ_GLP_HASH_BYTES);
  for (size_t j = 0; j < ZQ_GLP_N; j++) store16(signature + ZQ_GLP_Z1_OFFSET + 2 * j, w->y[0][j]);
  memcpy(codes, w->bytes, ZQ_GLP_PAIRS_BYTES);
  ZQ_DECLASSIFY(codes, ZQ_GLP_PAIRS_BYTES);

  memset(slot, 0, 2 * (size_t)ZQ_GLP_MAX_EXCEPTIONS);
  for (size_t first = 0; first < ZQ_GLP_N; first += 16) {
    uint32_t marks = zq_glp_exceptions_in(zq_load32(codes + first / 4));
    for (size_t j = first; marks != 0; j++, marks >>= 2) {
      if (marks & 1) store16(slot, w->y[1][j]), slot += 2;
    }
  }
  ZQ_DECLASSIFY(signature, ZQSIG_GLP_SIGNATURE_BYTES);
}

zqsig_status zq_glp_sign(const zq_glp_job *job, uint8_t *signature, const uint8_t *private_key,
                         const uint8_t *message, size_t message_bytes, const uint8_t *random,
                         uint32_t *attempts) {
  ZQ_TRY(zq_glp_load_secret(job, private_key));
  derive_stream_key(job, private_key, message, message_bytes, random);
  for (uint32_t attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    uint8_t hash[ZQ_GLP_HASH_BYTES];
    if (run_attempt(job, hash, attempt, message, message_bytes)) {
      pack(signature, hash, job->workspace);
      *attempts = attempt + 1;
      return ZQSIG_OK;
    }
  }
  return ZQSIG_LOOP_LIMIT;
}
