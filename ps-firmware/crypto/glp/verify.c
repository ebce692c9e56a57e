#include "common/bytes.h"
#include "glp/job.h"

/* Slots that no code calls for are ignored: lattisigns512 leaves rubbish in them. */
static bool place_exceptions(int16_t *z2, const uint8_t *signature) {
  const uint8_t *slots = signature + ZQ_GLP_EXCEPTIONS_OFFSET;
  size_t used = 0;
  for (size_t first = 0; first < ZQ_GLP_N; first += 16) {
    uint32_t marks = zq_glp_exceptions_in(zq_load32(signature + ZQ_GLP_CODES_OFFSET + first / 4));
    for (size_t j = first; marks != 0; j++, marks >>= 2) {
      if ((marks & 1) == 0) continue;
      if (used == ZQ_GLP_MAX_EXCEPTIONS) return false;
      z2[j] = (int16_t)(slots[2 * used] | slots[2 * used + 1] << 8);
      if (z2[j] > ZQ_GLP_L || z2[j] < -ZQ_GLP_L) return false;
      used++;
    }
  }
  return true;
}

zqsig_status zq_glp_load_public(const zq_glp_job *job, const uint8_t *public_key) {
  zq_glp_scratch *w = job->workspace;
  return ZQ_GLP_RUN(job, unpack_public, w->t, public_key) == 0 ? ZQSIG_OK : ZQSIG_BAD_KEY;
}

zqsig_status zq_glp_verify(const zq_glp_job *job, const uint8_t *signature, const uint8_t *message,
                           size_t message_bytes) {
  zq_glp_scratch *w = job->workspace;
  if (ZQ_GLP_RUN(job, unpack_z1, w->z, signature + ZQ_GLP_Z1_OFFSET) != 0) {
    return ZQSIG_INVALID_SIGNATURE;
  }
  ZQ_GLP_RUN(job, multiply, w->u, w->z);

  zq_glp_challenge c;
  zq_glp_read_challenge(&c, signature);
  ZQ_GLP_RUN(job, subtract_product, w->u, w->t, &c);

  ZQ_GLP_RUN(job, expand_codes, w->z, signature + ZQ_GLP_CODES_OFFSET);
  if (!place_exceptions(w->z, signature)) return ZQSIG_INVALID_SIGNATURE;
  ZQ_GLP_RUN(job, add_and_round, w->high, w->u, w->z);

  uint8_t hash[ZQ_GLP_HASH_BYTES];
  ZQ_GLP_RUN(job, digest, hash, sizeof hash, w->high, ZQ_GLP_N, message, message_bytes);
  return zq_equal(hash, signature, sizeof hash) ? ZQSIG_OK : ZQSIG_INVALID_SIGNATURE;
}
