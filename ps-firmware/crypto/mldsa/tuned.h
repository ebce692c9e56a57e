/* The steps from which the default and the small variant are built. Their inner loops are in
 * backend.h. Representations are those of ring.h and packing.h.
 * All takes constant time unless it says otherwise. */
#ifndef ZQ_MLDSA_TUNED_H
#define ZQ_MLDSA_TUNED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/secret.h"
#include "mldsa/job.h"
#include "zqsig/hash.h"

/* On public operands the Cortex-M3 uses its long multiplies, whose time shows their size. */
typedef enum { ZQ_SECRET, ZQ_PUBLIC } zq_secrecy;

/* The workspace of key generation and verification. */
typedef struct {
  zqsig_sponge xof;
  zqsig_sponge hash;
  zq_poly polys[];
} zq_tuned_space;

/* ---- The operations, as in portable.h. The two variants differ most in signing. ---- */

zqsig_status zq_tuned_expand_private(const zq_mldsa_job *job, zq_poly *expanded,
                                     const uint8_t *private_key);
zqsig_status zq_tuned_expand_public(const zq_mldsa_job *job, zq_poly *expanded,
                                    const uint8_t *public_key);

zqsig_status zq_tuned_keygen(const zq_mldsa_job *job, uint8_t *public_key, uint8_t *private_key,
                             const uint8_t *seed);
zqsig_status zq_tuned_check_key(const zq_mldsa_job *job, uint8_t *public_key,
                                const uint8_t *private_key);

zqsig_status zq_fast_sign(const zq_mldsa_job *job, uint8_t *signature, const zq_mldsa_key *key,
                          const zqsig_mldsa_message *message, const uint8_t *rnd,
                          uint32_t *attempts);
zqsig_status zq_small_sign(const zq_mldsa_job *job, uint8_t *signature, const zq_mldsa_key *key,
                           const zqsig_mldsa_message *message, const uint8_t *rnd,
                           uint32_t *attempts);

zqsig_status zq_tuned_verify(const zq_mldsa_job *job, const uint8_t *signature,
                             const zq_mldsa_key *key, const zqsig_mldsa_message *message);

/* ---- The ring ---- */

/* Transforms in place. In: |coefficients| < q. */
zqsig_status zq_tuned_ntt(zqsig_accel *accel, zq_poly *polys, size_t count, zq_secrecy secrecy);

/* As zq_ring_dot, in software, and zq_ring_product. `out` may be one of the inputs. */
void zq_tuned_dot(zq_poly *out, const zq_poly *a, const zq_poly *b, size_t count,
                  zq_secrecy secrecy);
zqsig_status zq_tuned_product(zqsig_accel *accel, zq_poly *out, const zq_poly *a, const zq_poly *b,
                              size_t count, zq_secrecy secrecy);

/* The inverse transform, times 2^32 to cancel the factor in a zq_row_sum.
 * In: |coefficients| < q. Out: [0, q). */
zqsig_status zq_tuned_inverse(zqsig_accel *accel, zq_poly *poly, zq_secrecy secrecy);

/* ---- Encodings ---- */

void zq_tuned_unpack_w1(const zq_mldsa_params *params, zq_poly *poly, const uint8_t *in);

/* s1 and s2. */
void zq_tuned_unpack_secret(const zq_mldsa_params *params, zq_poly *poly, const uint8_t *in);
void zq_tuned_pack_secret(const zq_mldsa_params *params, uint8_t *out, const zq_poly *poly);

void zq_tuned_unpack_t0(zq_poly *poly, const uint8_t *in);
void zq_tuned_pack_t0(uint8_t *out, const zq_poly *poly);

/* y, z, or anything else in (-gamma1, gamma1]. `in` may be the last bytes of the polynomial. */
void zq_tuned_unpack_z(const zq_mldsa_params *params, zq_poly *poly, const uint8_t *in);
void zq_tuned_pack_z(const zq_mldsa_params *params, uint8_t *out, const zq_poly *poly);

/* -2^13 t1, for one row of a public key. Here too, `in` may be the last bytes of `poly`. */
void zq_tuned_unpack_scaled_t1(zq_poly *poly, const uint8_t *in);

/* ---- Rounding and norms ---- */

/* Encodes the high bits of w, which is in [0, q), and leaves the low bits in its place. */
void zq_tuned_decompose(const zq_mldsa_params *params, uint8_t *w1, zq_poly *w);

/* The same, with the high bits corrected at `count` different indices. For public values only. */
void zq_tuned_use_hints(const zq_mldsa_params *params, uint8_t *w1, zq_poly *w,
                        const uint8_t *indices, size_t count);

/* Whether some |coefficient| >= bound; the last two first add b to a, or take it away. Timing
 * shows the verdict, and no more. */
bool zq_tuned_exceeds(const zq_poly *a, int32_t bound);
bool zq_tuned_add_exceeds(zq_poly *a, const zq_poly *b, int32_t bound);
bool zq_tuned_subtract_exceeds(zq_poly *a, const zq_poly *b, int32_t bound);

/* 1 if a hint is due, else 0. `low` is the low bits of w, less c s2, plus c t0. */
static inline uint32_t zq_tuned_hint(int32_t gamma2, int32_t low, int32_t high) {
  const int32_t least = -gamma2 + (int32_t)(zq_opaque((uint32_t)-high) >> 31);
  return zq_opaque((uint32_t)((gamma2 - low) | (low - least))) >> 31;
}

/* ---- Sampling. The sponge is scratch, and the caller wipes it. ---- */

/* FIPS 204 lets a sampler give up after 894, 481 or 221 bytes, which a true XOF passes with a
 * probability below 2^-256. A broken accelerator could do so for ever. */
enum { ZQ_SAMPLER_MAX_BYTES = 1344 };

/* Three bytes as a coefficient of A, which is kept if it is below q. */
static inline int32_t zq_uniform_candidate(const uint8_t *in) {
  return in[0] | in[1] << 8 | (in[2] & 0x7F) << 16;
}

/* Keeps the candidates below q, up to `room` of them, and counts them. 24 divides `bytes`. For
 * public values only. */
size_t zq_tuned_keep_uniform(int32_t *out, size_t room, const uint8_t *in, size_t bytes);

/* Starts the output from which one entry of A comes; or one polynomial of s1, s2 or y. */
void zq_tuned_start_entry(zqsig_sponge *xof, zqsig_accel *accel, const uint8_t *rho, size_t row,
                          size_t column);
void zq_tuned_start_secret(zqsig_sponge *xof, zqsig_accel *accel, const uint8_t *seed,
                           size_t nonce);

/* These give what their namesakes in portable_sample.h do, and their timing shows no more.
 * `challenge` may lie in `poly`. */
zqsig_status zq_tuned_matrix_row(const zq_mldsa_job *job, zqsig_sponge *xof, zq_poly *polys,
                                 const uint8_t *rho, size_t row);
zqsig_status zq_tuned_secret(const zq_mldsa_job *job, zqsig_sponge *xof, zq_poly *poly,
                             const uint8_t *seed, size_t nonce);
zqsig_status zq_tuned_mask(const zq_mldsa_job *job, zqsig_sponge *xof, zq_poly *poly,
                           zq_poly *scratch, const uint8_t *seed, size_t nonce);
zqsig_status zq_tuned_challenge(zqsig_sponge *xof, zqsig_accel *accel, zq_poly *poly,
                                const uint8_t *challenge, size_t challenge_bytes, size_t tau);

#endif
