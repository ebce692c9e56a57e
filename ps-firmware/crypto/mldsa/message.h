/* From a caller's message to M' and mu (FIPS 204, algorithms 2 to 5). */
#ifndef ZQ_MLDSA_MESSAGE_H
#define ZQ_MLDSA_MESSAGE_H

#include <stddef.h>
#include <stdint.h>

#include "mldsa/framed.h"
#include "mldsa/job.h"
#include "zqsig/mldsa.h"

/* `message` points into this struct and into the caller's buffers, so it must not move. */
typedef struct {
  zq_mldsa_message message;
  uint8_t prefix[2];
  uint8_t hash_oid[11];
} zq_mldsa_frame;

zqsig_status zq_mldsa_check_message(const zqsig_mldsa_message *message);

/* Checks the message, and lays out M' without copying it. */
zqsig_status zq_mldsa_frame_message(zq_mldsa_frame *frame, const zqsig_mldsa_message *message);

/* Starts the sponge with tr and the start of M'. `key` is a public key, a private key or tr. */
zqsig_status zq_mldsa_start_mu(const zq_mldsa_job *job, zqsig_sponge *sponge, const uint8_t *key,
                               size_t key_bytes, const zqsig_mldsa_message *head);

/* Gives mu, using `sponge` as scratch. */
zqsig_status zq_mldsa_hash_message(const zq_mldsa_job *job, zqsig_sponge *sponge, uint8_t *mu,
                                   const zq_mldsa_key *key, const zqsig_mldsa_message *message);

/* Gives rho'', from which each attempt's y comes. The caller wipes the sponge. */
zqsig_status zq_mldsa_mask_seed(const zq_mldsa_job *job, zqsig_sponge *sponge, uint8_t *seed,
                                const uint8_t *private_key, const uint8_t *rnd, const uint8_t *mu);

#endif
