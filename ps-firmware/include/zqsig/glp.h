/* GLP-I, the signature of Gueneysu, Lyubashevsky and Poeppelmann, in the formats of lattisigns512.
 *
 * GLP is a research scheme of about 80 bits' security. Its signatures are MALLEABLE: anyone can
 * turn one into another for the same message, so never use one as an identifier. One can also
 * verify under a slightly different key. To protect anything, use ML-DSA (mldsa.h).
 *
 * Lengths must be exact. Buffers must not overlap, and only the workspace needs alignment. A call
 * that fails leaves its outputs zeroed. The library keeps no state: calls may run at the same time
 * if they do not share a workspace. */
#ifndef ZQSIG_GLP_H
#define ZQSIG_GLP_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/status.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ZQSIG_GLP_SEED_BYTES 32U
#define ZQSIG_GLP_RANDOM_BYTES 32U
#define ZQSIG_GLP_PUBLIC_KEY_BYTES 1536U
#define ZQSIG_GLP_PRIVATE_KEY_BYTES 256U
#define ZQSIG_GLP_SIGNATURE_BYTES 1184U

/* Memory that the caller lends to every call, aligned to ZQSIG_GLP_ALIGNMENT. The size may change
 * between versions: use the name. */
#define ZQSIG_GLP_ALIGNMENT 8U
#define ZQSIG_GLP_WORKSPACE_BYTES 9792U

/* Both give the same bytes, and are constant-time on every core. */
typedef enum {
  ZQSIG_GLP_DEFAULT = 0, /* AVX2 on an x86-64 processor that has it, and elsewhere plain C */
  ZQSIG_GLP_PORTABLE = 1 /* plain C */
} zqsig_glp_variant;

/* How calls run. Fill it with designated initialisers: zero is each optional field's default. */
typedef struct {
  zqsig_glp_variant variant;
  void *workspace; /* holds no secret after a call */
  size_t workspace_bytes;
} zqsig_glp;

/* ---- Keys ---- */

/* Expands a secret, uniformly random seed into a key pair. */
zqsig_status zqsig_glp_keygen(const zqsig_glp *glp, uint8_t *public_key, size_t public_key_bytes,
                              uint8_t *private_key, size_t private_key_bytes,
                              const uint8_t seed[ZQSIG_GLP_SEED_BYTES]);

/* Checks a private key and gives its public key. ZQSIG_BAD_KEY if a coefficient is not -1, 0 or 1,
 * or a part is blank, as wiped memory is. Signing checks the same. */
zqsig_status zqsig_glp_public_key(const zqsig_glp *glp, uint8_t *public_key,
                                  size_t public_key_bytes, const uint8_t *private_key,
                                  size_t private_key_bytes);

/* ZQSIG_BAD_KEY if a coefficient is not below p, though lattisigns512 reduces it. Verification
 * checks the same. */
zqsig_status zqsig_glp_check_public_key(const zqsig_glp *glp, const uint8_t *public_key,
                                        size_t public_key_bytes);

/* ---- Signatures ---- */

/* Pass this as `random` for deterministic signing. */
extern const uint8_t zqsig_glp_deterministic[ZQSIG_GLP_RANDOM_BYTES];

/* Every attempt reads the message again, so it MUST NOT CHANGE during the call: that could use one
 * mask twice, which gives the key away. Pass a copy of your own, never a mapped file.
 * `random` is fresh for each signature; NULL gives ZQSIG_NO_RANDOMNESS. `attempts`, unless NULL,
 * gets the number of passes through the rejection loop, which is not secret. */
zqsig_status zqsig_glp_sign(const zqsig_glp *glp, uint8_t *signature, size_t signature_bytes,
                            const uint8_t *private_key, size_t private_key_bytes,
                            const uint8_t *message, size_t message_bytes,
                            const uint8_t random[ZQSIG_GLP_RANDOM_BYTES], uint32_t *attempts);

/* Only ZQSIG_OK means valid. */
zqsig_status zqsig_glp_verify(const zqsig_glp *glp, const uint8_t *signature,
                              size_t signature_bytes, const uint8_t *public_key,
                              size_t public_key_bytes, const uint8_t *message,
                              size_t message_bytes);

#ifdef __cplusplus
}
#endif
#endif
