/* One attempt at a signature in the default variant, in two halves. The first needs no message, so
 * online signing can do it early. */
#ifndef ZQ_MLDSA_TUNED_ATTEMPT_H
#define ZQ_MLDSA_TUNED_ATTEMPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mldsa/job.h"
#include "mldsa/tuned_sparse.h"
#include "zqsig/hash.h"

/* The workspace. */
typedef struct {
  zqsig_sponge sponge;
  uint8_t mu[ZQSIG_MLDSA_MU_BYTES];
  uint8_t mask_seed[ZQ_MLDSA_SECRET_SEED_BYTES];
  uint8_t challenge[ZQ_MLDSA_MAX_CHALLENGE_BYTES];
  uint8_t w1[ZQ_MLDSA_MAX_K * 128]; /* the sets with more rows have fewer bits */
  uint8_t hints[ZQ_MLDSA_MAX_K * ZQ_MLDSA_HINT_BITMAP_BYTES];
  zq_sparse_challenge c;
  _Alignas(ZQSIG_MLDSA_ALIGNMENT) zq_poly polys[];
} zq_attempt;

/* l polynomials: y, until c s1 is added. */
static inline zq_poly *zq_attempt_z(const zq_mldsa_job *job) {
  return ((zq_attempt *)job->workspace)->polys;
}

/* k: the low bits of w, until c s2 is taken away. */
static inline zq_poly *zq_attempt_low(const zq_mldsa_job *job) {
  return zq_attempt_z(job) + job->params->l;
}

/* l, which is at least 4. */
static inline zq_poly *zq_attempt_scratch(const zq_mldsa_job *job) {
  return zq_attempt_low(job) + job->params->k;
}

/* From the mask seed to y, w1 and the low bits of w. */
zqsig_status zq_attempt_commit(const zq_mldsa_job *job, const zq_poly *matrix, size_t first_nonce);

/* From those and mu to a signature, which is written only if the attempt is accepted. */
zqsig_status zq_attempt_respond(const zq_mldsa_job *job, uint8_t *signature,
                                const zq_mldsa_key *key, bool *accepted);

#endif
