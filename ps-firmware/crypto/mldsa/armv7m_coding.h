/* Sampling, packing and rounding loops for the Cortex-M3 and M4. All but the first take constant
 * time. */
#ifndef ZQ_MLDSA_CODING_ARMV7M_H
#define ZQ_MLDSA_CODING_ARMV7M_H

#include <stddef.h>
#include <stdint.h>

#include "common/armv7m.h"

/* Keeps the candidates below q among `bytes` bytes, a multiple of 12, until `room` are kept.
 * Returns how many it kept. Nothing from out[room] on is written. */
size_t zq_mldsa_keep_uniform(int32_t *out, size_t room, const uint8_t *in, size_t bytes);

/* As zq_unpack_signed and zq_pack_signed, with 2^(bits - 1) as the top. */
void zq_mldsa_unpack_13(int32_t out[256], const uint8_t *in);
void zq_mldsa_unpack_18(int32_t out[256], const uint8_t *in);
void zq_mldsa_unpack_20(int32_t out[256], const uint8_t *in);
void zq_mldsa_pack_13(uint8_t *out, const int32_t in[256]);
void zq_mldsa_pack_18(uint8_t *out, const int32_t in[256]);
void zq_mldsa_pack_20(uint8_t *out, const int32_t in[256]);

/* Packs the high bits of w, which is in [0, q), and leaves the low bits in its place. The number
 * is that of the values of w1. */
void zq_mldsa_decompose_44(uint8_t w1[192], int32_t w[256]);
void zq_mldsa_decompose_16(uint8_t w1[128], int32_t w[256]);

/* -1 if some |a[i]| >= bound, else 0; the other two first add b to a, or take it away.
 * In: 0 < bound < 2^30, and sums below 2^30 in size. */
int32_t zq_mldsa_exceeds(const int32_t a[256], int32_t bound);
int32_t zq_mldsa_add_exceeds(int32_t a[256], int32_t bound, const int32_t b[256]);
int32_t zq_mldsa_subtract_exceeds(int32_t a[256], int32_t bound, const int32_t b[256]);

#endif
