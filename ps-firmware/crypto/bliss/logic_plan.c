#include "bliss/logic_plan.h"

#include "bliss/backend.h"
#include "bliss/steps.h"
#include "common/try.h"

enum { BLOCK_BYTES = ZQ_SHAKE256_WORDS * ZQ_WORD_BYTES, FINAL_BIT = 0x80 };

/* An absorb takes at least one byte, so the empty message goes as its padding. */
static void add_empty_message(zq_job *job) {
  static const uint8_t padding[BLOCK_BYTES] = {ZQ_SHAKE_SUFFIX, [BLOCK_BYTES - 1] = FINAL_BIT};
  const unsigned offset = zq_job_input(job, padding, sizeof padding);
  zq_job_add(job, zq_load(zq_page(ZQ_BLISS_MESSAGE_PAGE), offset, ZQ_SHAKE256_WORDS));
  zq_job_add(job, zq_shake_in(zq_page(ZQ_BLISS_MESSAGE_PAGE), BLOCK_BYTES, true, false));
}

zqsig_status zq_bliss_add_digest(zq_bliss_plan *plan) {
  zq_job *job = &plan->job;
  const zq_bliss_message *message = plan->message;
  const unsigned digest_bytes = (unsigned)message->digest_bytes;
  if (message->digest != NULL) {
    const unsigned offset = zq_job_input(job, message->digest, digest_bytes);
    zq_job_add(job, zq_load(zq_page(ZQ_BLISS_DIGEST_PAGE), offset, zq_words(digest_bytes)));
    return ZQSIG_OK;
  }
  if (message->data_bytes == 0) {
    add_empty_message(job);
  } else {
    const zq_piece whole = {message->data, message->data_bytes};
    zq_feed feed = zq_feed_begin(job, &whole, whole.bytes);
    ZQ_TRY(zq_feed_absorb(job, &feed, ZQ_BLISS_MESSAGE_PAGE, true));
  }
  zq_job_add(job, zq_shake_out(zq_page(ZQ_BLISS_DIGEST_PAGE), digest_bytes));
  return ZQSIG_OK;
}

bool zq_bliss_put_public(zq_bliss_plan *plan, const uint8_t *packed, unsigned *offset) {
  int16_t *a = zq_job_reserve(&plan->job, ZQ_BLOCK_BYTES, offset);
  return ZQ_BLISS_UNPACK_PUBLIC(a, packed);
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

size_t zq_bliss_oracle_bytes(const zq_bliss_plan *plan) {
  return plan->message->hash == ZQSIG_SHAKE256 ? BLOCK_BYTES : (size_t)ZQ_BLISS_N;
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
