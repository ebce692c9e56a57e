#include "common/blank.h"
#include "common/try.h"
#include "glp/job.h"

/* One draw in 64 is discarded, so all of them with a chance of 2^-192. */
enum { MAX_DRAWS = 32 };

zqsig_status zq_glp_load_secret(const zq_glp_job *job, const uint8_t *private_key) {
  zq_glp_secrets *w = job->workspace;
  uint32_t faults = ZQ_GLP_RUN(job, unpack_secret, w->s[0], private_key);
  faults |= ZQ_GLP_RUN(job, unpack_secret, w->s[1], private_key + ZQ_GLP_PAIRS_BYTES);
  faults |= (uint32_t)zq_negative_mask(zq_blank_mask(private_key, ZQSIG_GLP_PRIVATE_KEY_BYTES));
  return zq_glp_show_any(faults) ? ZQSIG_BAD_KEY : ZQSIG_OK;
}

zqsig_status zq_glp_derive_public(const zq_glp_job *job, uint8_t *public_key,
                                  const uint8_t *private_key) {
  zq_glp_secrets *w = job->workspace;
  ZQ_TRY(zq_glp_load_secret(job, private_key));
  for (size_t half = 0; half < 2; half++) {
    for (size_t j = 0; j < ZQ_GLP_N; j++) w->y[half][j] = (int16_t)(1 - w->s[half][j]);
  }
  ZQ_GLP_RUN(job, multiply, w->u, w->y[0]);
  ZQ_GLP_RUN(job, pack_public, public_key, w->u, w->y[1]);
  ZQ_DECLASSIFY(public_key, ZQSIG_GLP_PUBLIC_KEY_BYTES);
  return ZQSIG_OK;
}

zqsig_status zq_glp_keygen(const zq_glp_job *job, uint8_t *public_key, uint8_t *private_key,
                           const uint8_t *seed) {
  zq_glp_secrets *w = job->workspace;
  for (uint32_t draw = 0; draw < MAX_DRAWS; draw++) {
    ZQ_GLP_RUN(job, stream, w->words, seed, draw);
    if (!zq_glp_show_any(ZQ_GLP_RUN(job, draw_secret, private_key, w->words))) {
      return zq_glp_derive_public(job, public_key, private_key);
    }
  }
  return ZQSIG_LOOP_LIMIT;
}
