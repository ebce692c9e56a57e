/* The inner loops of ML-KEM for the Cortex-M3 and M4. Those of poly.h have its bounds. */
#ifndef ZQ_MLKEM_BACKEND_H
#define ZQ_MLKEM_BACKEND_H

#include <stddef.h>
#include <stdint.h>
#include "kem/backend.h"

void zq_mlkem_armv7m_ntt(int16_t poly[256]);
void zq_mlkem_armv7m_inverse_ntt(int16_t sum[256]);
void zq_mlkem_armv7m_multiply_add(int16_t sum[256], const int16_t a[256], const int16_t b[256]);

/* Copies out those of a block's 12-bit fields that are below q, until it has `wanted`, and returns
 * how many. It looks at eight at a time, so it may give seven too many. Its time varies. */
size_t zq_mlkem_armv7m_keep_uniform(int16_t *out, size_t wanted, const uint8_t block[168]);

#endif
