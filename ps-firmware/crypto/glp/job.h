/* The scheme, written once over the steps. Its callers have checked the arguments, and clean up. */
#ifndef ZQ_GLP_JOB_H
#define ZQ_GLP_JOB_H

#include <stdbool.h>

#include "common/secret.h"
#include "glp/backend.h"
#include "zqsig/glp.h"

/* What key generation and signing keep in the workspace. */
typedef struct {
  uint8_t s[2][3 * ZQ_GLP_N]; /* rotations */
  int16_t y[2][ZQ_GLP_N];
  union {
    uint32_t words[ZQ_GLP_N];
    int32_t u[ZQ_GLP_N];
  };
  uint8_t bytes[ZQ_GLP_N];
  uint8_t stream_key[ZQ_GLP_STREAM_KEY_BYTES];
} zq_glp_secrets;

/* What verification keeps there. */
typedef struct {
  int32_t t[3 * ZQ_GLP_N]; /* rotations */
  int32_t u[ZQ_GLP_N];
  int16_t z[ZQ_GLP_N];
  uint8_t high[ZQ_GLP_N];
} zq_glp_scratch;

typedef struct {
  void *workspace;
  bool avx2;
} zq_glp_job;

/* Whether a step found a fault, which timing may show from here on; but not where it was. */
static inline bool zq_glp_show_any(uint32_t faults) {
  return zq_show_negative((int32_t)(faults | (0U - faults)));
}

/* Of up to 16 codes, the low bit of each that is an exception. */
static inline uint32_t zq_glp_exceptions_in(uint32_t codes) {
  return codes & codes >> 1 & 0x55555555U;
}

void zq_glp_read_challenge(zq_glp_challenge *c, const uint8_t hash[ZQ_GLP_HASH_BYTES]);

/* Fills the rotations of both halves. */
zqsig_status zq_glp_load_secret(const zq_glp_job *job, const uint8_t *private_key);

zqsig_status zq_glp_derive_public(const zq_glp_job *job, uint8_t *public_key,
                                  const uint8_t *private_key);

zqsig_status zq_glp_keygen(const zq_glp_job *job, uint8_t *public_key, uint8_t *private_key,
                           const uint8_t *seed);

zqsig_status zq_glp_sign(const zq_glp_job *job, uint8_t *signature, const uint8_t *private_key,
                         const uint8_t *message, size_t message_bytes, const uint8_t *random,
                         uint32_t *attempts);

/* Fills the rotations of t. */
zqsig_status zq_glp_load_public(const zq_glp_job *job, const uint8_t *public_key);

/* Under the key that was just loaded. */
zqsig_status zq_glp_verify(const zq_glp_job *job, const uint8_t *signature, const uint8_t *message,
                           size_t message_bytes);

#endif
