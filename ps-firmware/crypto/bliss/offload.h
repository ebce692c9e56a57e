/* Single steps of BLISS handed to the logic, call by call. */
#ifndef ZQ_BLISS_OFFLOAD_H
#define ZQ_BLISS_OFFLOAD_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/accel.h"
#include "zqsig/status.h"

/* The ring q = 12289, n = 512, in place. In: any int16_t. Out: [0, q), with no Montgomery factor.
 * Entry i of a transform is the polynomial's value at 49^(2 bitrev9(i) + 1). */
zqsig_status zq_offload_bliss_ntt(zqsig_accel *accel, int16_t *poly);
zqsig_status zq_offload_bliss_inverse_ntt(zqsig_accel *accel, int16_t *poly);

/* The constant-time sampler: 256 samples from each of the streams
 * SHAKE256(mask_seed || le16(nonce + part)), part < parts <= 4. `level` is 0, 1, 2 for I, III, IV.
 */
zqsig_status zq_offload_gauss(zqsig_accel *accel, unsigned level, const uint8_t mask_seed[64],
                              uint16_t nonce, size_t parts, int16_t *samples);

#endif
