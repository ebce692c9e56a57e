/* BLISS and BLISS-B, sets I, III and IV, in strongSwan's formats.
 *
 * BLISS is a research scheme: it was never standardised, and its implementations have been broken
 * again and again. To protect anything, use ML-DSA (mldsa.h).
 *
 * Keys are DER, read strictly, and their lengths must be exact. Buffers must not overlap, and only
 * the workspace needs alignment. A call that fails leaves its outputs zeroed. The library keeps no
 * state: calls may run at the same time if they share neither workspace nor accelerator. */
#ifndef ZQSIG_BLISS_H
#define ZQSIG_BLISS_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/accel.h"
#include "zqsig/hash.h"
#include "zqsig/status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each value is the last arc of the set's object identifier, 1.3.6.1.4.1.36906.5.2.x. */
typedef enum {
  ZQSIG_BLISS_NO_SET = 0,
  ZQSIG_BLISS_I = 1,
  ZQSIG_BLISS_III = 3,
  ZQSIG_BLISS_IV = 4,
  ZQSIG_BLISS_B_I = 5,
  ZQSIG_BLISS_B_III = 7,
  ZQSIG_BLISS_B_IV = 8
} zqsig_bliss_set;

#define ZQSIG_BLISS_SEED_BYTES 32U
#define ZQSIG_BLISS_RANDOM_BYTES 32U

/* Sizes by set. They are constant expressions when the set is, and 0 for an unknown set. */
#define ZQSIG_BLISS_BY_SET(set, for_i, for_iii, for_iv)                           \
  ((size_t)((set) == ZQSIG_BLISS_I || (set) == ZQSIG_BLISS_B_I) * (for_i) +       \
   (size_t)((set) == ZQSIG_BLISS_III || (set) == ZQSIG_BLISS_B_III) * (for_iii) + \
   (size_t)((set) == ZQSIG_BLISS_IV || (set) == ZQSIG_BLISS_B_IV) * (for_iv))
#define ZQSIG_BLISS_PUBLIC_KEY_BYTES(set) ZQSIG_BLISS_BY_SET(set, 933U, 933U, 933U)
#define ZQSIG_BLISS_PRIVATE_KEY_BYTES(set) ZQSIG_BLISS_BY_SET(set, 1182U, 1310U, 1310U)
/* The most that signing writes. Verification has no such limit. */
#define ZQSIG_BLISS_MAX_SIGNATURE_BYTES(set) ZQSIG_BLISS_BY_SET(set, 924U, 996U, 1068U)

/* Memory that the caller lends, aligned to ZQSIG_BLISS_ALIGNMENT. These sizes may change between
 * versions: use the names. The first workspace serves every call; the second, verification. */
#define ZQSIG_BLISS_ALIGNMENT 8U
#define ZQSIG_BLISS_WORKSPACE_BYTES(set) (1024U * ZQSIG_BLISS_BY_SET(set, 7U, 7U, 7U))
#define ZQSIG_BLISS_VERIFY_WORKSPACE_BYTES(set) (1024U * ZQSIG_BLISS_BY_SET(set, 3U, 3U, 3U))

/* Which software does the work that is not offloaded. All give the same bytes. */
typedef enum {
  ZQSIG_BLISS_DEFAULT = 0, /* the fastest code in this build */
  ZQSIG_BLISS_PORTABLE = 1 /* plain C */
} zqsig_bliss_variant;

/* The published Gaussian samplers, for comparison. Each LEAKS THE PRIVATE KEY through its timing
 * and its memory accesses. */
typedef enum {
  ZQSIG_BLISS_BERNOULLI = 1,
  ZQSIG_BLISS_KNUTH_YAO = 2,
  ZQSIG_BLISS_CDT = 3,
  ZQSIG_BLISS_ZIGGURAT_128 = 4, /* by its number of rectangles */
  ZQSIG_BLISS_ZIGGURAT_256 = 5,
  ZQSIG_BLISS_ZIGGURAT_512 = 6
} zqsig_bliss_sampler_id;

typedef struct zqsig_bliss_sampler zqsig_bliss_sampler;

/* NULL for any other number. A program that never calls this links none of their tables. */
const zqsig_bliss_sampler *zqsig_bliss_leaky_sampler(zqsig_bliss_sampler_id id);

/* How calls run. Fill it with designated initialisers: zero is each optional field's default. */
typedef struct {
  zqsig_bliss_set set; /* a key of any other set is ZQSIG_BAD_KEY */
  zqsig_bliss_variant variant;
  /* NULL for the constant-time sampler. It is the only one in the logic, so signing with another
   * under ZQSIG_OFFLOAD_GAUSS or _FULL is ZQSIG_BAD_ARGUMENT. */
  const zqsig_bliss_sampler *sampler;
  zqsig_accel *accel; /* NULL for software */
  void *workspace;    /* holds no secret after a call */
  size_t workspace_bytes;
} zqsig_bliss;

typedef enum {
  ZQSIG_BLISS_MESSAGE = 0, /* data is the message */
  /* data is the message's digest under `hash`, and the signature is the same. For a message in
   * pieces, make it with zqsig_hash_start, _update and _finish. */
  ZQSIG_BLISS_DIGEST = 1
} zqsig_bliss_form;

/* What is signed. */
typedef struct {
  zqsig_bliss_form form;
  /* SHA-256, -384 or -512 or SHA3-256, -384 or -512, as in strongSwan, whose default is SHA-512.
   * Or SHAKE256, which also replaces SHA-512 in the oracle, and which strongSwan cannot verify. */
  zqsig_hash_id hash;
  const uint8_t *data;
  size_t data_bytes;
} zqsig_bliss_message;

/* ---- Keys ---- */

/* The set that a public or private key names. ZQSIG_BLISS_NO_SET unless its DER is well formed. */
zqsig_bliss_set zqsig_bliss_key_set(const uint8_t *key, size_t key_bytes);

/* Expands a secret, uniformly random seed into a key pair. */
zqsig_status zqsig_bliss_keygen(const zqsig_bliss *bliss, uint8_t *public_key,
                                size_t public_key_bytes, uint8_t *private_key,
                                size_t private_key_bytes,
                                const uint8_t seed[ZQSIG_BLISS_SEED_BYTES]);

/* Checks a private key and gives its public key. ZQSIG_BAD_KEY if f or g has the wrong
 * coefficients, if the public part does not follow from them, or if a plain BLISS key is over the
 * N_kappa bound. Signing checks only the coefficients, and that no part is blank, so call this once
 * on any key from outside. */
zqsig_status zqsig_bliss_public_key(const zqsig_bliss *bliss, uint8_t *public_key,
                                    size_t public_key_bytes, const uint8_t *private_key,
                                    size_t private_key_bytes);

/* ZQSIG_BAD_KEY if the DER is wrong or a value is out of range. Verification checks the same. */
zqsig_status zqsig_bliss_check_public_key(const zqsig_bliss *bliss, const uint8_t *public_key,
                                          size_t public_key_bytes);

/* ---- Signatures ---- */

/* Pass this as `random` for deterministic signing. */
extern const uint8_t zqsig_bliss_deterministic[ZQSIG_BLISS_RANDOM_BYTES];

/* `capacity` is at least ZQSIG_BLISS_MAX_SIGNATURE_BYTES, and `signature_bytes` gets the length.
 * `random` is fresh for each signature; NULL gives ZQSIG_NO_RANDOMNESS. `attempts`, unless NULL,
 * gets the number of passes through the rejection loop, which is not secret. */
zqsig_status zqsig_bliss_sign(const zqsig_bliss *bliss, uint8_t *signature, size_t capacity,
                              size_t *signature_bytes, const uint8_t *private_key,
                              size_t private_key_bytes, const zqsig_bliss_message *message,
                              const uint8_t random[ZQSIG_BLISS_RANDOM_BYTES], uint32_t *attempts);

/* Only ZQSIG_OK means valid. Any encoding but the one that a signer writes is
 * ZQSIG_INVALID_SIGNATURE, though strongSwan accepts some. */
zqsig_status zqsig_bliss_verify(const zqsig_bliss *bliss, const uint8_t *signature,
                                size_t signature_bytes, const uint8_t *public_key,
                                size_t public_key_bytes, const zqsig_bliss_message *message);

#ifdef __cplusplus
}
#endif
#endif
