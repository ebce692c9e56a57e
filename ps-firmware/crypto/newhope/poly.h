/* NewHope's polynomials, mod q = 12289 and x^n + 1: their transforms and their samplers.
 *
 * A whole transform is held in the order of common/armv7m_ntt12289.h. Keys and ciphertexts have
 * the specification's order, and are handled in *runs* of ZQ_KEM_RUN values from index `first`. */
#ifndef ZQ_NEWHOPE_POLY_H
#define ZQ_NEWHOPE_POLY_H

#include "kem/job.h"

enum { ZQ_NEWHOPE_Q = 12289 };

/* Between a whole transform and a run. */
void zq_newhope_gather(const zq_kem_job *job, int16_t *run, const int16_t *transform, size_t first);
void zq_newhope_scatter(const zq_kem_job *job, int16_t *transform, const int16_t *run,
                        size_t first);

/* a = a b, on runs. In: any. Out: [0, q). */
void zq_newhope_multiply(const zq_kem_job *job, int16_t *a, const int16_t *b);

/* In and out: [0, q). */
void zq_newhope_inverse_ntt(const zq_kem_job *job, int16_t *poly);

/* A run of the public transform, not reduced. */
void zq_newhope_sample_public(zq_kem_job *job, int16_t *run, const uint8_t *seed, size_t first);

/* A run of noise from the job's noise seed, in [-8, 8]. */
void zq_newhope_sample_noise(zq_kem_job *job, int16_t *run, size_t nonce, size_t first);

/* The whole transform of such noise, below 2.51 q in size. It overwrites `run`. */
void zq_newhope_sample_transform(zq_kem_job *job, int16_t *transform, int16_t *run, size_t nonce);

#endif
