/* ML-DSA, as in the final FIPS 204 (not round-3 Dilithium, nor the 2023 draft).
 *
 * Keys and signatures are the standard's byte strings, and every length must be exact. Buffers
 * must not overlap, and only the workspace and a prepared key's storage need alignment. A call that
 * fails leaves its outputs zeroed. The library keeps no state: calls may run at the same time if
 * they share neither workspace nor accelerator. */
#ifndef ZQSIG_MLDSA_H
#define ZQSIG_MLDSA_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/accel.h"
#include "zqsig/hash.h"
#include "zqsig/status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { ZQSIG_MLDSA_44 = 44, ZQSIG_MLDSA_65 = 65, ZQSIG_MLDSA_87 = 87 } zqsig_mldsa_set;

#define ZQSIG_MLDSA_SEED_BYTES 32U
#define ZQSIG_MLDSA_RANDOM_BYTES 32U
#define ZQSIG_MLDSA_MU_BYTES 64U
#define ZQSIG_MLDSA_KEY_HASH_BYTES 64U /* tr, the SHAKE256 of the public key */
#define ZQSIG_MLDSA_MAX_CONTEXT_BYTES 255U

/* Sizes by set. They are constant expressions when the set is, and 0 for an unknown set. */
#define ZQSIG_MLDSA_BY_SET(set, for_44, for_65, for_87)                                          \
  ((size_t)((set) == ZQSIG_MLDSA_44) * (for_44) + (size_t)((set) == ZQSIG_MLDSA_65) * (for_65) + \
   (size_t)((set) == ZQSIG_MLDSA_87) * (for_87))
#define ZQSIG_MLDSA_PUBLIC_KEY_BYTES(set) ZQSIG_MLDSA_BY_SET(set, 1312U, 1952U, 2592U)
#define ZQSIG_MLDSA_PRIVATE_KEY_BYTES(set) ZQSIG_MLDSA_BY_SET(set, 2560U, 4032U, 4896U)
#define ZQSIG_MLDSA_SIGNATURE_BYTES(set) ZQSIG_MLDSA_BY_SET(set, 2420U, 3309U, 4627U)

/* Which software does the work that is not offloaded. All give the same bytes, and keep secrets out
 * of branches, addresses and the Cortex-M3's long multiplies. */
typedef enum {
  ZQSIG_MLDSA_DEFAULT = 0,  /* the fastest code for this processor, with the matrix in RAM */
  ZQSIG_MLDSA_PORTABLE = 1, /* plain C, hashes included */
  ZQSIG_MLDSA_SMALL = 2     /* the least RAM: the matrix is made again whenever it is needed */
} zqsig_mldsa_variant;

typedef enum {
  ZQSIG_MLDSA_CALL_KEYGEN = 0, /* and zqsig_mldsa_public_key */
  ZQSIG_MLDSA_CALL_SIGN = 1,
  ZQSIG_MLDSA_CALL_SIGN_PREPARED = 2,
  ZQSIG_MLDSA_CALL_VERIFY = 3 /* prepared or not */
} zqsig_mldsa_call;

/* Memory that the caller lends, aligned to ZQSIG_MLDSA_ALIGNMENT. These sizes may change between
 * versions: use the names. */
#define ZQSIG_MLDSA_ALIGNMENT 8U

/* The least workspace for one call in one variant. Signing's is the largest of a variant. */
#define ZQSIG_MLDSA_WORKSPACE_FOR(set, variant, call)                                       \
  (ZQSIG_MLDSA_NEED_(set, variant, call, DEFAULT, KEYGEN, 8624U, 10672U, 14768U) +          \
   ZQSIG_MLDSA_NEED_(set, variant, call, DEFAULT, SIGN, 30424U, 48856U, 81624U) +           \
   ZQSIG_MLDSA_NEED_(set, variant, call, DEFAULT, SIGN_PREPARED, 14040U, 18136U, 24280U) +  \
   ZQSIG_MLDSA_NEED_(set, variant, call, DEFAULT, VERIFY, 10672U, 12720U, 16816U) +         \
   ZQSIG_MLDSA_NEED_(set, variant, call, PORTABLE, KEYGEN, 10240U, 12288U, 16384U) +        \
   ZQSIG_MLDSA_NEED_(set, variant, call, PORTABLE, SIGN, 43008U, 66560U, 105472U) +         \
   ZQSIG_MLDSA_NEED_(set, variant, call, PORTABLE, SIGN_PREPARED, 14336U, 18432U, 24576U) + \
   ZQSIG_MLDSA_NEED_(set, variant, call, PORTABLE, VERIFY, 11264U, 13312U, 17408U) +        \
   ZQSIG_MLDSA_NEED_(set, variant, call, SMALL, KEYGEN, 2224U, 2224U, 2224U) +              \
   ZQSIG_MLDSA_NEED_(set, variant, call, SMALL, SIGN, 4504U, 6040U, 7576U) +                \
   ZQSIG_MLDSA_NEED_(set, variant, call, SMALL, SIGN_PREPARED, 4504U, 6040U, 7576U) +       \
   ZQSIG_MLDSA_NEED_(set, variant, call, SMALL, VERIFY, 2224U, 2224U, 2224U))
#define ZQSIG_MLDSA_NEED_(set, variant, call, VARIANT, CALL, for_44, for_65, for_87)   \
  ((size_t)((variant) == ZQSIG_MLDSA_##VARIANT && (call) == ZQSIG_MLDSA_CALL_##CALL) * \
   ZQSIG_MLDSA_BY_SET(set, for_44, for_65, for_87))

/* The same at run time: 0 if anything is unknown. */
size_t zqsig_mldsa_workspace_bytes(zqsig_mldsa_set set, zqsig_mldsa_variant variant,
                                   zqsig_mldsa_call call);

/* Enough in any variant: for every call; for all but signing with an encoded key; for all but
 * signing. */
#define ZQSIG_MLDSA_WORKSPACE_BYTES(set) (1024U * ZQSIG_MLDSA_BY_SET(set, 42U, 65U, 103U))
#define ZQSIG_MLDSA_PREPARED_WORKSPACE_BYTES(set) (1024U * ZQSIG_MLDSA_BY_SET(set, 14U, 18U, 24U))
#define ZQSIG_MLDSA_VERIFY_WORKSPACE_BYTES(set) (1024U * ZQSIG_MLDSA_BY_SET(set, 11U, 13U, 17U))

/* The storage of a prepared key. */
#define ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(set) ZQSIG_MLDSA_BY_SET(set, 31304U, 52232U, 85864U)
#define ZQSIG_MLDSA_PREPARED_PUBLIC_BYTES(set) ZQSIG_MLDSA_BY_SET(set, 21864U, 38888U, 68200U)

/* How calls run. Fill it with designated initialisers: zero is each optional field's default. */
typedef struct {
  zqsig_mldsa_set set;
  zqsig_mldsa_variant variant;
  zqsig_accel *accel; /* NULL for software */
  /* Holds no secret after a call. Under ZQSIG_OFFLOAD_FULL only zqsig_mldsa_public_key needs it. */
  void *workspace;
  size_t workspace_bytes;
} zqsig_mldsa;

typedef enum {
  ZQSIG_MLDSA_PURE = 0,     /* data is the message */
  ZQSIG_MLDSA_PREHASH = 1,  /* HashML-DSA: data is the message's digest under `hash` */
  ZQSIG_MLDSA_INTERNAL = 2, /* data is M', already framed; for test vectors */
  ZQSIG_MLDSA_MU = 3        /* data is mu, from zqsig_mldsa_mu_finish or from elsewhere */
} zqsig_mldsa_form;

/* What is signed. A field that the form does not use must be zero. */
typedef struct {
  zqsig_mldsa_form form;
  zqsig_hash_id hash; /* PREHASH */
  const uint8_t *data;
  size_t data_bytes;
  const uint8_t *context; /* PURE and PREHASH */
  size_t context_bytes;
} zqsig_mldsa_message;

/* ---- Keys ---- */

/* Expands a secret, uniformly random seed into a key pair. */
zqsig_status zqsig_mldsa_keygen(const zqsig_mldsa *mldsa, uint8_t *public_key,
                                size_t public_key_bytes, uint8_t *private_key,
                                size_t private_key_bytes,
                                const uint8_t seed[ZQSIG_MLDSA_SEED_BYTES]);

/* Checks a private key and gives its public key. ZQSIG_BAD_KEY if a part of it is blank, as erased
 * flash is, if s1 or s2 is out of range, or if t0 or tr does not follow from them. Signing and
 * preparing check all but the last, so call this once on any key from outside.
 */
zqsig_status zqsig_mldsa_public_key(const zqsig_mldsa *mldsa, uint8_t *public_key,
                                    size_t public_key_bytes, const uint8_t *private_key,
                                    size_t private_key_bytes);

/* ---- Signatures ---- */

/* Pass this as `random` for deterministic signing. */
extern const uint8_t zqsig_mldsa_deterministic[ZQSIG_MLDSA_RANDOM_BYTES];

/* `random` is fresh for each signature; NULL gives ZQSIG_NO_RANDOMNESS. `attempts`, unless NULL,
 * gets the number of passes through the rejection loop, which is not secret. */
zqsig_status zqsig_mldsa_sign(const zqsig_mldsa *mldsa, uint8_t *signature, size_t signature_bytes,
                              const uint8_t *private_key, size_t private_key_bytes,
                              const zqsig_mldsa_message *message,
                              const uint8_t random[ZQSIG_MLDSA_RANDOM_BYTES], uint32_t *attempts);

/* Only ZQSIG_OK means valid. A signature of the wrong length is ZQSIG_INVALID_SIGNATURE. */
zqsig_status zqsig_mldsa_verify(const zqsig_mldsa *mldsa, const uint8_t *signature,
                                size_t signature_bytes, const uint8_t *public_key,
                                size_t public_key_bytes, const zqsig_mldsa_message *message);

/* ---- Messages in pieces ----
 * Start, update any number of times, finish; then sign or verify mu in the form ZQSIG_MLDSA_MU.
 * An error sticks, so checking the finish is enough. No workspace is used. */

typedef struct {
  zqsig_sponge sponge; /* private */
} zqsig_mldsa_mu;

/* `key` is the public key, the private key or the key hash: their lengths differ. `head` is PURE or
 * INTERNAL, and gives the context and the first piece, which may be empty. */
zqsig_status zqsig_mldsa_mu_start(zqsig_mldsa_mu *stream, const zqsig_mldsa *mldsa,
                                  const uint8_t *key, size_t key_bytes,
                                  const zqsig_mldsa_message *head);
zqsig_status zqsig_mldsa_mu_update(zqsig_mldsa_mu *stream, const uint8_t *piece, size_t bytes);
zqsig_status zqsig_mldsa_mu_finish(zqsig_mldsa_mu *stream, uint8_t mu[ZQSIG_MLDSA_MU_BYTES]);

/* ---- Prepared keys ----
 * The work that depends only on the key, done once. A prepared key serves any accelerator setting.
 * Prepared under ZQSIG_OFFLOAD_FULL, it also stays expanded in the logic. */

typedef struct {
  uint8_t key_hash[ZQSIG_MLDSA_KEY_HASH_BYTES]; /* for zqsig_mldsa_mu_start; the rest is private */
  uint64_t residency;
  const void *storage;
  void *owned; /* the same, or NULL if it is only attached */
  zqsig_mldsa_set set;
  uint32_t kind;
} zqsig_mldsa_prepared;

/* `storage` has ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES or _PUBLIC_BYTES, and belongs to the prepared
 * key until its release. The key is copied. No workspace is used. */
zqsig_status zqsig_mldsa_prepare_private(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared,
                                         void *storage, size_t storage_bytes,
                                         const uint8_t *private_key, size_t private_key_bytes);
zqsig_status zqsig_mldsa_prepare_public(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared,
                                        void *storage, size_t storage_bytes,
                                        const uint8_t *public_key, size_t public_key_bytes);

/* Takes up a copy of a prepared key's storage, private or public, from flash for instance. That
 * storage holds no pointers, and is the same on all little-endian processors. `storage_bytes` is
 * exact. It is never written, not even by the release. It is trusted as a key is: ZQSIG_BAD_KEY
 * tells only of the wrong length, set or format, or of a private key that is partly blank or out of
 * range. */
zqsig_status zqsig_mldsa_attach(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared,
                                const void *storage, size_t storage_bytes);

zqsig_status zqsig_mldsa_sign_prepared(const zqsig_mldsa *mldsa, uint8_t *signature,
                                       size_t signature_bytes, zqsig_mldsa_prepared *private_key,
                                       const zqsig_mldsa_message *message,
                                       const uint8_t random[ZQSIG_MLDSA_RANDOM_BYTES],
                                       uint32_t *attempts);
zqsig_status zqsig_mldsa_verify_prepared(const zqsig_mldsa *mldsa, const uint8_t *signature,
                                         size_t signature_bytes, zqsig_mldsa_prepared *public_key,
                                         const zqsig_mldsa_message *message);

/* Wipes the prepared key, its storage and its copy in the logic. A key that has been in the logic
 * needs that accelerator here: without one the memory is still wiped, and the result is
 * ZQSIG_BAD_ARGUMENT. A zeroed or released key may be released again. */
zqsig_status zqsig_mldsa_release(const zqsig_mldsa *mldsa, zqsig_mldsa_prepared *prepared);

#ifdef __cplusplus
}
#endif
#endif
