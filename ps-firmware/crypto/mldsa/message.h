/* From a caller's message to M' and mu (FIPS 204, algorithms 2 to 5). */
#ifndef ZQ_MLDSA_MESSAGE_H
#define ZQ_MLDSA_MESSAGE_H

#include <stddef.h>
#include <stdint.h>

#include "mldsa/job.h"
#include "mldsa/logic.h"
#include "zqsig/mldsa.h"

/* `message` points into this struct and into the caller's buffers, so it must not move. */
typedef struct {
  zq_mldsa_message message;
  uint8_t prefix[2];
  uint8_t hash_oid[11];
  uint8_t mu[ZQSIG_MLDSA_MU_BYTES];
} zq_mldsa_frame;

/* Checks the message, and lays out M' without copying it. */
zqsig_status zq_mldsa_frame_message(zq_mldsa_frame *frame, const zqsig_mldsa_message *message);

/* Sets frame->message.mu, unless the caller gave it. `key` is as for zqsig_mldsa_mu_start. */
zqsig_status zq_mldsa_frame_to_mu(const zq_mldsa_job *job, zq_mldsa_frame *frame,
                                  const uint8_t *key, size_t key_bytes);

#endif
