/* Polynomials from seeds (FIPS 204, 7.3). */
#ifndef ZQ_MLDSA_PORTABLE_SAMPLE_H
#define ZQ_MLDSA_PORTABLE_SAMPLE_H

#include <stddef.h>
#include <stdint.h>

#include "mldsa/job.h"

/* The l polynomials of one row of A: transformed, in [0, q). */
zqsig_status zq_sample_matrix_row(const zq_mldsa_job *job, zq_poly *polys, const uint8_t *rho,
                                  size_t row);

/* One polynomial of s1 or s2, in [-eta, eta]. The seed has 64 bytes. */
zqsig_status zq_sample_secret(const zq_mldsa_job *job, zq_poly *poly, const uint8_t *seed,
                              size_t nonce);

/* One polynomial of y, in (-gamma1, gamma1]. The seed has 64 bytes. */
zqsig_status zq_sample_mask(const zq_mldsa_job *job, zq_poly *poly, const uint8_t *seed,
                            size_t nonce);

/* c from c~: tau coefficients of 1 or -1. Its timing depends on c~. */
zqsig_status zq_sample_challenge(const zq_mldsa_job *job, zq_poly *poly, const uint8_t *challenge);

#endif
