/* Checks a call's arguments, sends it to the logic or to the CPU, and cleans up after it. */
#ifndef ZQ_MLDSA_DISPATCH_H
#define ZQ_MLDSA_DISPATCH_H

#include <stddef.h>
#include <stdint.h>

#include "mldsa/job.h"
#include "zqsig/mldsa.h"

/* A key as signing and verification take it. The last three are NULL unless it is prepared. */
typedef struct {
  const uint8_t *encoded;
  size_t encoded_bytes;
  const uint8_t *hash;
  const zq_poly *expanded;
  uint64_t *residency;
} zq_mldsa_key;

/* Leaves the job without a workspace. */
zqsig_status zq_mldsa_open_job(zq_mldsa_job *job, const zqsig_mldsa *mldsa);

/* Checks memory that the caller lends. */
zqsig_status zq_mldsa_check_memory(const void *memory, size_t bytes, size_t needed);

zqsig_status zq_mldsa_dispatch_sign(const zqsig_mldsa *mldsa, uint8_t *signature,
                                    size_t signature_bytes, const zq_mldsa_key *key,
                                    const zqsig_mldsa_message *message, const uint8_t *random,
                                    uint32_t *attempts);

zqsig_status zq_mldsa_dispatch_verify(const zqsig_mldsa *mldsa, const uint8_t *signature,
                                      size_t signature_bytes, const zq_mldsa_key *key,
                                      const zqsig_mldsa_message *message);

#endif
