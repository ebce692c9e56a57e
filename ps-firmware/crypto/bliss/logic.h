/* Whole BLISS operations in the logic (ZQSIG_OFFLOAD_FULL).
 *
 * The caller has checked every pointer and length and the keys' DER, and zeroes the outputs after a
 * failure. Bytes may be unaligned. The steps that stay on the CPU are in steps.h. */
#ifndef ZQ_BLISS_LOGIC_H
#define ZQ_BLISS_LOGIC_H

#include <stddef.h>
#include <stdint.h>

#include "bliss/inputs.h"
#include "zqsig/accel.h"
#include "zqsig/status.h"

/* `signature` holds params->max_signature_bytes, and `attempts` is never NULL. A key
 * that is not well formed is ZQSIG_BAD_KEY. */
zqsig_status zq_bliss_logic_sign(zqsig_accel *accel, const zq_bliss_params *params,
                                 uint8_t *signature, size_t *signature_bytes,
                                 const zq_bliss_key *key, const zq_bliss_message *message,
                                 const uint8_t *random, uint32_t *attempts);

/* `workspace` has ZQSIG_BLISS_VERIFY_WORKSPACE_BYTES. ZQSIG_BAD_KEY, for A out of range, comes
 * before ZQSIG_INVALID_SIGNATURE. */
zqsig_status zq_bliss_logic_verify(zqsig_accel *accel, const zq_bliss_params *params,
                                   void *workspace, const uint8_t *signature,
                                   size_t signature_bytes, const zq_bliss_key *key,
                                   const zq_bliss_message *message);

#endif
