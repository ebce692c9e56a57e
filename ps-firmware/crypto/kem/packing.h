/* Coefficients as fields of 1, 3, 4, 5, 10, 11, 12 or 14 bits, the least significant bit first.
 * A count is a multiple of ZQ_KEM_RUN, and a value lies in [0, 2^bits). */
#ifndef ZQ_KEM_PACKING_H
#define ZQ_KEM_PACKING_H

#include "kem/job.h"

/* Both return the end of the bytes. */
uint8_t *zq_kem_pack(const zq_kem_job *job, uint8_t *out, const int16_t *values, size_t count,
                     unsigned bits);
const uint8_t *zq_kem_unpack(const zq_kem_job *job, int16_t *values, const uint8_t *in,
                             size_t count, unsigned bits);

/* The next part of the job's ciphertext. `bytes` is a multiple of 4. */
void zq_kem_emit(zq_kem_job *job, const int16_t *values, size_t count, unsigned bits);
void zq_kem_emit_bytes(zq_kem_job *job, const uint8_t *part, size_t bytes);

#endif
