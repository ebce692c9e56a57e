/* Sampling, rounding and sparse products in NEON. All but the first take constant time. */
#ifndef ZQ_MLDSA_CODING_NEON_H
#define ZQ_MLDSA_CODING_NEON_H

#include <stddef.h>
#include <stdint.h>

#include "mldsa/params.h"
#include "mldsa/tuned_sparse.h"

/* As zq_tuned_keep_uniform. */
size_t zq_neon_keep_uniform(int32_t *out, size_t room, const uint8_t *in, size_t bytes);

/* As zq_tuned_decompose. */
void zq_neon_decompose(const zq_mldsa_params *params, uint8_t *w1, int32_t w[256]);

/* -1 if some |a[i]| >= bound, else 0; the last two first add b to a, or take it away. */
int32_t zq_neon_exceeds(const int32_t a[256], int32_t bound);
int32_t zq_neon_add_exceeds(int32_t a[256], int32_t bound, const int32_t b[256]);
int32_t zq_neon_subtract_exceeds(int32_t a[256], int32_t bound, const int32_t b[256]);

/* s = c s, which must fit 16 bits. */
void zq_neon_times_short(int32_t s[256], const zq_sparse_challenge *c, int16_t scratch[768]);

#endif
