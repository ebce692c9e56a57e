/* Whole ML-DSA operations in the logic (ZQSIG_OFFLOAD_FULL).
 *
 * The caller has checked every pointer and length, and zeroes the outputs after a failure. Keys and
 * signatures are encoded, and may be unaligned. Verification checks everything about a signature
 * but its length. */
#ifndef ZQ_MLDSA_LOGIC_H
#define ZQ_MLDSA_LOGIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mldsa/framed.h"
#include "mldsa/params.h"
#include "zqsig/accel.h"
#include "zqsig/status.h"

zqsig_status zq_mldsa_logic_keygen(zqsig_accel *accel, const zq_mldsa_params *params,
                                   uint8_t *public_key, uint8_t *private_key, const uint8_t *seed);

/* `residency` is NULL unless the key is prepared. It is 0 for a key that has not been in the logic,
 * and only these functions give it any other meaning. `attempts` is never NULL. */
zqsig_status zq_mldsa_logic_sign(zqsig_accel *accel, const zq_mldsa_params *params,
                                 uint8_t *signature, const uint8_t *private_key,
                                 const zq_mldsa_message *message, const uint8_t *rnd,
                                 uint64_t *residency, uint32_t *attempts);

zqsig_status zq_mldsa_logic_verify(zqsig_accel *accel, const zq_mldsa_params *params,
                                   const uint8_t *signature, const uint8_t *public_key,
                                   const zq_mldsa_message *message, uint64_t *residency);

/* Expands a key into the logic, unless the overlay has too few slots to keep it beside the work:
 * then each operation expands it anew. *residency is 0 on entry. */
zqsig_status zq_mldsa_logic_prepare(zqsig_accel *accel, const zq_mldsa_params *params,
                                    const uint8_t *key, bool is_private, uint64_t *residency);

/* Wipes that key from the logic if it is still there. Called only when *residency is not 0, under
 * any offload setting. */
zqsig_status zq_mldsa_logic_release(zqsig_accel *accel, uint64_t *residency);

#endif
