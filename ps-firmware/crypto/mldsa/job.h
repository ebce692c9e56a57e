/* What the steps of one ML-DSA operation share, and the operations as the CPU runs them.
 * Arguments have been checked. The caller wipes the workspace and the stack afterwards. */
#ifndef ZQ_MLDSA_JOB_H
#define ZQ_MLDSA_JOB_H

#include <stddef.h>
#include <stdint.h>

#include "mldsa/params.h"
#include "mldsa/ring.h"
#include "zqsig/accel.h"
#include "zqsig/status.h"

typedef struct {
  const zq_mldsa_params *params;
  zqsig_accel *accel;
  zq_poly *workspace;
} zq_mldsa_job;

/* ---- Workspaces, in polynomials ---- */

static inline size_t zq_mldsa_keygen_polys(const zq_mldsa_params *params) {
  return (size_t)2 * params->l + 2;
}

static inline size_t zq_mldsa_sign_polys(const zq_mldsa_params *params) {
  return (size_t)2 * params->l + params->k + 2;
}

static inline size_t zq_mldsa_verify_polys(const zq_mldsa_params *params) {
  return (size_t)2 * params->l + 3;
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

zqsig_status zq_mldsa_expand_private(const zq_mldsa_job *job, zq_poly *expanded,
                                     const uint8_t *private_key);
zqsig_status zq_mldsa_expand_public(const zq_mldsa_job *job, zq_poly *expanded,
                                    const uint8_t *public_key);

/* ---- Operations ---- */

zqsig_status zq_mldsa_keygen(const zq_mldsa_job *job, uint8_t *public_key, uint8_t *private_key,
                             const uint8_t *seed);

/* Uses the workspace of key generation. */
zqsig_status zq_mldsa_check_key(const zq_mldsa_job *job, uint8_t *public_key,
                                const uint8_t *private_key);

zqsig_status zq_mldsa_sign(const zq_mldsa_job *job, uint8_t *signature, const uint8_t *private_key,
                           const zq_poly *expanded, const uint8_t *mu, const uint8_t *rnd,
                           uint32_t *attempts);

/* With `expanded` NULL, each row is expanded as it is needed. */
zqsig_status zq_mldsa_verify(const zq_mldsa_job *job, const uint8_t *signature,
                             const uint8_t *public_key, const zq_poly *expanded, const uint8_t *mu);

#endif
