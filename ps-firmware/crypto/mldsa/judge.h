/* The comparisons that decide whether a signature or a key is good. */
#ifndef ZQ_MLDSA_JUDGE_H
#define ZQ_MLDSA_JUDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/secret.h"
#include "mldsa/params.h"
#include "zqsig/status.h"

/* No one can find an input that hashes to zero, but a dead Keccak core gives zero for all. */
static inline zqsig_status zq_mldsa_judge_challenge(const uint8_t *computed, const uint8_t *claimed,
                                                    size_t bytes) {
  static const uint8_t zero[ZQ_MLDSA_MAX_CHALLENGE_BYTES] = {0};
  const bool agree = zq_equal(computed, claimed, bytes) && !zq_equal(computed, zero, bytes);
  return agree ? ZQSIG_OK : ZQSIG_INVALID_SIGNATURE;
}

static inline zqsig_status zq_mldsa_judge_key_part(const uint8_t *derived, const uint8_t *stored,
                                                   size_t bytes) {
  bool equal = zq_equal(derived, stored, bytes);
  ZQ_DECLASSIFY(&equal, sizeof equal);
  return equal ? ZQSIG_OK : ZQSIG_BAD_KEY;
}

#endif
