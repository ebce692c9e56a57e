/* ML-KEM's polynomials, mod q = 3329 and x^256 + 1: their transforms and their samplers.
 *
 * A *sum* is a transform times -1 / 2^32, which is what Plantard's products leave. */
#ifndef ZQ_MLKEM_POLY_H
#define ZQ_MLKEM_POLY_H

#include "kem/job.h"

enum { ZQ_MLKEM_N = 256, ZQ_MLKEM_Q = 3329, ZQ_MLKEM_SAMPLER_SURPLUS = 8 };

/* In: [-q, q]. Out: below 4.5 q in size. */
void zq_mlkem_ntt(const zq_kem_job *job, int16_t *poly);

/* Adds the product of two transforms, centred. In: a in [0, 4096), and b below 4.5 q in size. */
void zq_mlkem_multiply_add(const zq_kem_job *job, int16_t *sum, const int16_t *a, const int16_t *b);

/* In: a sum of up to four products. Out: its polynomial, in [0, q). */
void zq_mlkem_inverse_ntt(const zq_kem_job *job, int16_t *sum);

/* FIPS 203's SampleNTT of the public seed and two bytes. It needs room for the surplus. */
void zq_mlkem_sample_entry(zq_kem_job *job, int16_t *entry, const uint8_t *seed, size_t first,
                           size_t second);

/* FIPS 203's SamplePolyCBD of PRF(the job's noise seed, nonce). `eta` is 2 or 3. */
void zq_mlkem_sample_noise(zq_kem_job *job, int16_t *poly, size_t nonce, unsigned eta);

#endif
