/* The hashes of SLH-DSA and SPHINCS+ (FIPS 205, section 11), in their three kinds. */
#ifndef ZQ_SLH_HASH_H
#define ZQ_SLH_HASH_H

#include <stddef.h>
#include <stdint.h>

#include "hash/sha256.h"
#include "zqsig/hash.h"

enum { ZQ_SLH_MAX_N = 32 };

typedef enum {
  ZQ_SLH_WOTS_HASH = 0,
  ZQ_SLH_WOTS_KEY = 1,
  ZQ_SLH_TREE = 2,
  ZQ_SLH_FORS_TREE = 3,
  ZQ_SLH_FORS_ROOTS = 4
} zq_slh_address_type;

typedef struct {
  uint64_t tree;
  uint32_t key_pair;
  uint32_t height; /* or chain */
  uint32_t index;  /* or place in the chain */
  uint8_t layer;
  uint8_t type;
} zq_slh_address;

typedef union {
  zq_sha256 narrow;
  zqsig_sha2 wide;
  zqsig_sponge sponge;
} zq_slh_state;

/* What every hash under one key starts from. */
typedef struct {
  const struct zq_slh_kind *kind;
  size_t n;
  zq_slh_state seeded;     /* has taken PK.seed and its padding */
  uint32_t narrow_seed[8]; /* SHA-256's chaining value at that point, for F */
} zq_slh_hasher;

typedef struct zq_slh_kind {
  /* The function under H, T and H_msg. */
  void (*start)(zq_slh_state *state, zqsig_accel *accel);
  void (*add)(zq_slh_state *state, const uint8_t *in, size_t bytes);
  zqsig_status (*finish)(zq_slh_state *state, uint8_t *out, size_t bytes);
  /* Applies F to a node `count` times, with the address's index rising. `scratch` is scratch. */
  zqsig_status (*chain)(const zq_slh_hasher *hasher, zq_slh_state *scratch, zq_slh_address *address,
                        uint8_t *node, unsigned count);
  uint8_t sha2_digest_bytes; /* 0 for SHAKE */
} zq_slh_kind;

/* The second has SHA-256 for F, and SHA-512 for the rest. */
extern const zq_slh_kind zq_slh_sha256, zq_slh_sha512, zq_slh_shake;

void zq_slh_prepare(zq_slh_hasher *hasher, const zq_slh_kind *kind, zqsig_accel *accel,
                    const uint8_t *seed, size_t n);

/* Starts H or T. The kind's `add` takes the nodes, and its `finish` gives n bytes. */
void zq_slh_open(const zq_slh_hasher *hasher, zq_slh_state *state, const zq_slh_address *address);

/* Ends H_msg, whose state has taken R, the key and the message. `r_and_seed` is R || PK.seed. */
zqsig_status zq_slh_digest(const zq_slh_hasher *hasher, zq_slh_state *state,
                           const uint8_t *r_and_seed, uint8_t *out, size_t bytes);

#endif
