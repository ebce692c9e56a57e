/* What every public call checks of its arguments. */
#ifndef ZQ_MLDSA_API_CHECKS_H
#define ZQ_MLDSA_API_CHECKS_H

#include <stddef.h>
#include <stdint.h>

#include "mldsa/job.h"
#include "zqsig/mldsa.h"

zqsig_status zq_mldsa_open_job(zq_mldsa_job *job, const zqsig_mldsa *mldsa);

/* Checks memory that the caller lends. */
zqsig_status zq_mldsa_check_memory(const void *memory, size_t bytes, size_t needed);

zqsig_status zq_mldsa_check_workspace(const zqsig_mldsa *mldsa, zqsig_mldsa_call call);

static inline zqsig_status zq_mldsa_check_length(const uint8_t *key, size_t bytes,
                                                 size_t expected) {
  if (key == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  return bytes == expected ? ZQSIG_OK : ZQSIG_BAD_KEY;
}

static inline zqsig_status zq_mldsa_check_output(const uint8_t *out, size_t bytes,
                                                 size_t expected) {
  return out != NULL && bytes == expected ? ZQSIG_OK : ZQSIG_BAD_ARGUMENT;
}

/* An unusable key comes out empty, and one of another set with the wrong length: both are refused.
 * It has no residency. */
zq_mldsa_key zq_mldsa_private_key_of(const zqsig_mldsa_prepared *prepared);
zq_mldsa_key zq_mldsa_public_key_of(const zqsig_mldsa_prepared *prepared);

#endif
