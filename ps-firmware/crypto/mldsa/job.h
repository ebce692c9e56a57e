/* What the steps of one ML-DSA operation share. Each variant gets it with its arguments checked,
 * and the caller wipes the workspace and the stack afterwards. */
#ifndef ZQ_MLDSA_JOB_H
#define ZQ_MLDSA_JOB_H

#include <stddef.h>
#include <stdint.h>

#include "accel/offload.h"
#include "common/build.h"
#include "mldsa/params.h"
#include "mldsa/ring.h"
#include "zqsig/accel.h"
#include "zqsig/mldsa.h"
#include "zqsig/status.h"

typedef struct {
  const zq_mldsa_params *params;
  zqsig_accel *accel;
  void *workspace;
  zqsig_mldsa_variant variant;
} zq_mldsa_job;

/* A key as signing and verification take it. The last three are NULL unless it is prepared. */
typedef struct {
  const uint8_t *encoded;
  size_t encoded_bytes;
  const uint8_t *hash;
  const zq_poly *expanded;
  uint64_t *residency;
} zq_mldsa_key;

/* Both are constants in a build that has no choice. */
#define ZQ_IS_PORTABLE(job) \
  (ZQSIG_WITH_PORTABLE &&   \
   (!(ZQSIG_WITH_DEFAULT || ZQSIG_WITH_SMALL) || (job)->variant == ZQSIG_MLDSA_PORTABLE))
#define ZQ_IS_SMALL(job) \
  (ZQSIG_WITH_SMALL && (!ZQSIG_WITH_DEFAULT || (job)->variant == ZQSIG_MLDSA_SMALL))

/* What the job's sponges take for an accelerator. */
static inline zqsig_accel *zq_mldsa_hasher(const zq_mldsa_job *job) {
  return ZQ_IS_PORTABLE(job) && !ZQ_OFFLOADS(job->accel, ZQSIG_OFFLOAD_KECCAK)
             ? zqsig_accel_portable()
             : job->accel;
}

/* ---- Expanded keys, all transformed ---- */

/* The k rows of A, then s1, s2 and t0. */
static inline size_t zq_mldsa_private_polys(const zq_mldsa_params *params) {
  return (size_t)params->k * params->l + params->l + (size_t)2 * params->k;
}

/* The k rows of A, each followed by its -2^13 t1, so that one product with (z, c) gives w. */
static inline size_t zq_mldsa_public_polys(const zq_mldsa_params *params) {
  return (size_t)params->k * (params->l + 1U);
}

#endif
