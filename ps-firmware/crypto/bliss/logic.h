/* Whole BLISS operations in the logic (ZQSIG_OFFLOAD_FULL).
 *
 * The caller has checked every pointer and length and the keys' DER, and zeroes the outputs after a
 * failure. Bytes may be unaligned. The steps that stay on the CPU are in steps.h.
 *
 * Every signer draws its randomness in the same way:
 *   mask_seed = 64 bytes of SHAKE256(f || g || random || settings || digest || A), with f, g and A
 *     packed as in the key, and `settings` the 8 bytes of zq_bliss_settings. Each piece is whole
 *     words. A is there because it changes the challenge, and signing does not check it.
 *   Attempt t, from 0, takes y1[0..255], y1[256..511], y2[0..255] and y2[256..511] from the streams
 *     SHAKE256(mask_seed || le16(4t + part)), part = 0 to 3.
 *   Its `coins` are the first 8 bytes of SHAKE256(mask_seed || le16(0x8000 + t)), little-endian.
 *     Bit 0 is b, so that z = y + (-1)^b v, and the other 63 are the uniform U.
 * An attempt is kept if zq_bliss_accepts, the norms are below their bounds, and the encoding fits.
 */
#ifndef ZQ_BLISS_LOGIC_H
#define ZQ_BLISS_LOGIC_H

#include <stddef.h>
#include <stdint.h>

#include "bliss/params.h"
#include "zqsig/accel.h"
#include "zqsig/hash.h"
#include "zqsig/status.h"

enum { ZQ_BLISS_COINS_NONCE = 0x8000 };

/* The packed fields of a key. The range of A has not been checked. */
typedef struct {
  const uint8_t *a; /* ZQ_BLISS_PUBLIC_BYTES */
  const uint8_t *f; /* zq_bliss_secret_bytes each; NULL in a public key */
  const uint8_t *g;
} zq_bliss_key;

/* Either the digest or, only for SHAKE256, the message. */
typedef struct {
  zqsig_hash_id hash;
  const uint8_t *digest; /* NULL when `data` applies */
  size_t digest_bytes;   /* 32, 48 or 64, either way */
  const uint8_t *data;   /* may be NULL when empty */
  size_t data_bytes;
} zq_bliss_message;

/* The settings that go into mask_seed, little-endian. The constant-time sampler is number 0. */
static inline uint64_t zq_bliss_settings(const zq_bliss_params *params, zqsig_hash_id hash,
                                         unsigned sampler) {
  return (uint64_t)params->set | (uint64_t)hash << 8 | (uint64_t)sampler << 16;
}

/* `signature` holds params->max_signature_bytes, and `attempts` is never NULL. A key
 * that is not well formed is ZQSIG_BAD_KEY. */
zqsig_status zq_bliss_logic_sign(zqsig_accel *accel, const zq_bliss_params *params,
                                 uint8_t *signature, size_t *signature_bytes,
                                 const zq_bliss_key *key, const zq_bliss_message *message,
                                 const uint8_t *random, uint32_t *attempts);

/* `workspace` has ZQSIG_BLISS_VERIFY_WORKSPACE_BYTES. ZQSIG_BAD_KEY, for A out of range, comes
 * before ZQSIG_INVALID_SIGNATURE. */
zqsig_status zq_bliss_logic_verify(zqsig_accel *accel, const zq_bliss_params *params,
                                   void *workspace, const uint8_t *signature,
                                   size_t signature_bytes, const zq_bliss_key *key,
                                   const zq_bliss_message *message);

#endif
