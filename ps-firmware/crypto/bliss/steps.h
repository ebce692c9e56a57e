/* The steps that run on the CPU under every accelerator setting. Polynomials have ZQ_BLISS_N
 * coefficients and are aligned to 8 bytes; bytes may be unaligned. */
#ifndef ZQ_BLISS_STEPS_H
#define ZQ_BLISS_STEPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bliss/params.h"

/* ---- packing.c ---- */

/* A, in [0, q) and in bit-reversed order. False if a value is out of range. */
bool zq_bliss_unpack_public(int16_t *a, const uint8_t *packed);
void zq_bliss_pack_public(uint8_t *packed, const int16_t *a);

/* s1 = f and s2 = 2g + 1, in constant time. Whatever the bytes, |s1[j]| <= 4 and |s2[j]| <= 8. */
void zq_bliss_unpack_secret(const zq_bliss_params *params, int16_t *s1, int16_t *s2,
                            const uint8_t *f, const uint8_t *g);

/* f or g itself. */
void zq_bliss_pack_small(const zq_bliss_params *params, uint8_t *packed, const int16_t *poly);

/* ---- huffman.c: z2 is the rounded one that a signature holds ---- */

/* Gives the length, or 0 if it would exceed params->max_signature_bytes, which `signature` holds.
 * z1 and z2 must have passed the infinity bound. Bytes past the length are left alone, but a
 * failure zeroes them all. */
size_t zq_bliss_encode(const zq_bliss_params *params, uint8_t *signature, const int16_t *z1,
                       const int16_t *z2, const uint16_t *indices);

/* False unless the bytes are exactly an encoding. The norms are not tested: |z1[j]| < 2048, and
 * |z2[j]| <= 6. The indices are below 512, and may repeat. */
bool zq_bliss_decode(const zq_bliss_params *params, int16_t *z1, int16_t *z2, uint16_t *indices,
                     const uint8_t *signature, size_t bytes);

/* ---- oracle.c ---- */

/* The first kappa distinct 9-bit numbers of a stream. False if it ran short: call again with more
 * of the same stream, from its start. 136 bytes run short with probability below 2^-200. */
bool zq_bliss_indices(const zq_bliss_params *params, uint16_t *indices, const uint8_t *stream,
                      size_t bytes);

/* strongSwan's oracle, on w as one byte a coefficient. False only if 128 bytes ran short. */
bool zq_bliss_sha512_oracle(const zq_bliss_params *params, uint16_t *indices, const uint8_t *digest,
                            size_t digest_bytes, const uint8_t *w);

/* ---- rejection.c ---- */

/* Whether to keep an attempt, in constant time, from ||v||^2 and <z, v> (of either sign). The
 * answer is public. False if ||v||^2 exceeds params->shift_bound. inputs.h describes `coins`. */
bool zq_bliss_accepts(const zq_bliss_params *params, uint32_t v_squared, int32_t z_dot_v,
                      uint64_t coins);

#endif
