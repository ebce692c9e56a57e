/* zq_ring_forward, zq_ring_inverse and zq_ring_dot in NEON, with the same ranges. */
#ifndef ZQ_MLDSA_RING_NEON_H
#define ZQ_MLDSA_RING_NEON_H

#include <stddef.h>
#include <stdint.h>

void zq_neon_ntt(int32_t a[256]);
void zq_neon_inverse_ntt(int32_t a[256]);
void zq_neon_dot(int32_t out[256], const int32_t *a, const int32_t *b, size_t count);

#endif
