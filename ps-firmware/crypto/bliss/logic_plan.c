#include "bliss/logic_plan.h"

#include <string.h>

#include "bliss/steps.h"

enum { BLOCK_BYTES = ZQ_SHAKE256_WORDS * ZQ_WORD_BYTES, FINAL_BIT = 0x80 };

unsigned zq_bliss_put_message(zq_bliss_plan *plan) {
  const zq_bliss_message *message = plan->message;
  if (message->digest != NULL) {
    return zq_job_input(&plan->job, message->digest, message->digest_bytes);
  }
  if (message->data_bytes > 0) return zq_job_input(&plan->job, message->data, message->data_bytes);
  /* An absorb takes at least one byte, so the empty message goes as its padding. */
  unsigned offset = 0;
  uint8_t *block = zq_job_reserve(&plan->job, BLOCK_BYTES, &offset);
  memset(block, 0, BLOCK_BYTES);
  block[0] = ZQ_SHAKE_SUFFIX;
  block[BLOCK_BYTES - 1] = FINAL_BIT;
  return offset;
}

void zq_bliss_add_digest(zq_bliss_plan *plan, unsigned offset) {
  const zq_bliss_message *message = plan->message;
  const unsigned digest_bytes = (unsigned)message->digest_bytes;
  if (message->digest != NULL) {
    zq_job_add(&plan->job, zq_load(zq_page(ZQ_BLISS_DIGEST_PAGE), offset, zq_words(digest_bytes)));
    return;
  }
  const bool empty = message->data_bytes == 0;
  const unsigned bytes = empty ? BLOCK_BYTES : (unsigned)message->data_bytes;
  zq_job_add(&plan->job, zq_load(zq_page(ZQ_BLISS_MESSAGE_PAGE), offset, zq_words(bytes)));
  zq_job_add(&plan->job, zq_shake_in(zq_page(ZQ_BLISS_MESSAGE_PAGE), bytes, true, !empty));
  zq_job_add(&plan->job, zq_shake_out(zq_page(ZQ_BLISS_DIGEST_PAGE), digest_bytes));
}

bool zq_bliss_put_public(zq_bliss_plan *plan, const uint8_t *packed, unsigned *offset) {
  return zq_bliss_unpack_public(zq_job_reserve(&plan->job, ZQ_BLOCK_BYTES, offset), packed);
}

zq_command zq_bliss_rounding(const zq_bliss_params *params) {
  return ZQ_SET(COMBINE_DROPPED, params->d) |
         ZQ_SET(COMBINE_BOUND, ((params->infinity_bound - 1U) >> params->d) + 1);
}

zq_command zq_bliss_add_oracle(zq_bliss_plan *plan, unsigned w_page) {
  const unsigned output = ZQ_OUTPUT + zq_words(ZQ_BLISS_ORACLE_OUTPUT);
  if (plan->message->hash != ZQSIG_SHAKE256) {
    return zq_store(output, zq_page(w_page), zq_words(ZQ_BLISS_N));
  }
  zq_job_add(&plan->job, zq_shake_in(zq_page(ZQ_BLISS_DIGEST_PAGE),
                                     (unsigned)plan->message->digest_bytes, true, false));
  zq_job_add(&plan->job, zq_shake_in(zq_page(w_page), ZQ_BLISS_N, false, true));
  zq_job_add(&plan->job, zq_shake_out(zq_page(ZQ_BLISS_STREAM_PAGE), BLOCK_BYTES));
  return zq_store(output, zq_page(ZQ_BLISS_STREAM_PAGE), ZQ_SHAKE256_WORDS);
}

bool zq_bliss_finish_oracle(zq_bliss_plan *plan, uint16_t *indices) {
  const zq_bliss_message *message = plan->message;
  if (message->hash == ZQSIG_SHAKE256) {
    const uint8_t *stream = zq_job_output(&plan->job, ZQ_BLISS_ORACLE_OUTPUT, BLOCK_BYTES);
    return zq_bliss_indices(plan->params, indices, stream, BLOCK_BYTES);
  }
  const uint8_t *w = zq_job_output(&plan->job, ZQ_BLISS_ORACLE_OUTPUT, ZQ_BLISS_N);
  return zq_bliss_sha512_oracle(plan->params, indices, message->digest, message->digest_bytes, w);
}

bool zq_bliss_sums_are_short(const zq_bliss_params *params, const zq_sums *z1, const zq_sums *z2) {
  const bool reached = (z1->zz | z2->zz) >> 32 != 0; /* the flag, or a sum far too large */
  const bool below = z1->zz + (z2->zz << 2 * params->d) < params->norm_bound;
  return (bool)((unsigned)!reached & (unsigned)below);
}
