/* SHA-2 (FIPS 180-4), SHA-3 and SHAKE (FIPS 202). Buffers need no alignment. */
#ifndef ZQSIG_HASH_H
#define ZQSIG_HASH_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/accel.h"
#include "zqsig/status.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each value is the last arc of the function's object identifier, 2.16.840.1.101.3.4.2.x. */
typedef enum {
  ZQSIG_NO_HASH = 0,
  ZQSIG_SHA256 = 1,
  ZQSIG_SHA384 = 2,
  ZQSIG_SHA512 = 3,
  ZQSIG_SHA224 = 4,
  ZQSIG_SHA512_224 = 5,
  ZQSIG_SHA512_256 = 6,
  ZQSIG_SHA3_224 = 7,
  ZQSIG_SHA3_256 = 8,
  ZQSIG_SHA3_384 = 9,
  ZQSIG_SHA3_512 = 10,
  ZQSIG_SHAKE128 = 11,
  ZQSIG_SHAKE256 = 12
} zqsig_hash_id;

#define ZQSIG_MAX_DIGEST_BYTES 64U

/* The fields of these three are private. They are shown so that the caller can own the storage. */
typedef struct {
  uint64_t lanes[25];
  zqsig_accel *accel;
  zqsig_status status;
  uint8_t rate;
  uint8_t position;
  uint8_t suffix;
} zqsig_sponge;

typedef struct {
  uint64_t chain[8];
  uint64_t total_bytes;
  uint8_t block[128];
} zqsig_sha2;

typedef struct {
  union {
    zqsig_sponge sponge;
    zqsig_sha2 sha2;
  } state;
  zqsig_hash_id id;
  zqsig_status status;
} zqsig_hash;

/* The digest's length: for SHAKE128 32 and for SHAKE256 64, as in pre-hash signing. 0 if unknown.
 */
size_t zqsig_hash_bytes(zqsig_hash_id id);

/* Hashes `in`. out_bytes is zqsig_hash_bytes(id), or anything for SHAKE. SHA-2 is always software.
 */
zqsig_status zqsig_hash_digest(zqsig_accel *accel, zqsig_hash_id id, uint8_t *out, size_t out_bytes,
                               const uint8_t *in, size_t in_bytes);

/* The same in pieces of any size: start, update any number of times, finish. An error sticks, so
 * checking the last call is enough. Output is zeroed on an error. */
zqsig_status zqsig_hash_start(zqsig_hash *hash, zqsig_accel *accel, zqsig_hash_id id);
zqsig_status zqsig_hash_update(zqsig_hash *hash, const uint8_t *in, size_t bytes);

/* SHAKE only: ends the input and gives the next bytes of output, leaving the hash open for more. */
zqsig_status zqsig_hash_squeeze(zqsig_hash *hash, uint8_t *out, size_t bytes);

/* Gives the digest, or SHAKE's last bytes. Wipes the hash whatever the result. */
zqsig_status zqsig_hash_finish(zqsig_hash *hash, uint8_t *out, size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
