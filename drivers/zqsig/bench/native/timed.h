/* Library calls between two readings of the clocks, so that Python's time is left out. */
#ifndef ZQ_TIMED_H
#define ZQ_TIMED_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/mldsa.h"

typedef struct {
  uint64_t time_stamps; /* 0 on a CPU without x86's time-stamp counter */
  uint64_t nanoseconds;
} zq_elapsed;

zqsig_status zq_timed_keygen(zq_elapsed *elapsed, const zqsig_mldsa *mldsa, uint8_t *public_key,
                             uint8_t *private_key, const uint8_t *seed);

/* `key` is used if `prepared` is NULL. In the pre-hash form the data is the message itself, and
 * hashing it is part of the time. */
zqsig_status zq_timed_sign(zq_elapsed *elapsed, const zqsig_mldsa *mldsa, uint8_t *signature,
                           const uint8_t *key, zqsig_mldsa_prepared *prepared,
                           const zqsig_mldsa_message *message, const uint8_t *random,
                           uint32_t *attempts);
zqsig_status zq_timed_verify(zq_elapsed *elapsed, const zqsig_mldsa *mldsa,
                             const uint8_t *signature, const uint8_t *key,
                             zqsig_mldsa_prepared *prepared, const zqsig_mldsa_message *message);

#endif
