/* The portable variant: the plain statement of the scheme. */
#ifndef ZQ_MLDSA_PORTABLE_H
#define ZQ_MLDSA_PORTABLE_H

#include <stdint.h>
#include "mldsa/job.h"

zqsig_status zq_mldsa_expand_private(const zq_mldsa_job *job, zq_poly *expanded,
                                     const uint8_t *private_key);
zqsig_status zq_mldsa_expand_public(const zq_mldsa_job *job, zq_poly *expanded,
                                    const uint8_t *public_key);

zqsig_status zq_mldsa_keygen(const zq_mldsa_job *job, uint8_t *public_key, uint8_t *private_key,
                             const uint8_t *seed);

/* Whether t0 and tr follow from s1 and s2, which are in range. Uses the workspace of key
 * generation. */
zqsig_status zq_mldsa_check_key(const zq_mldsa_job *job, uint8_t *public_key,
                                const uint8_t *private_key);

zqsig_status zq_mldsa_sign(const zq_mldsa_job *job, uint8_t *signature, const zq_mldsa_key *key,
                           const zqsig_mldsa_message *message, const uint8_t *rnd,
                           uint32_t *attempts);

zqsig_status zq_mldsa_verify(const zq_mldsa_job *job, const uint8_t *signature,
                             const zq_mldsa_key *key, const zqsig_mldsa_message *message);

#endif
