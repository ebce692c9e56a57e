/* The functions of the same names in NEON, in constant time. */
#ifndef ZQ_BLISS_LOOPS_NEON_H
#define ZQ_BLISS_LOOPS_NEON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bliss/gauss.h"
#include "common/neon.h"
#include "zqsig/accel.h"

/* A constant on other processors, so that even an unoptimised build refers to no NEON. */
#define ZQ_BLISS_IN_NEON(job) (ZQ_NEON && (job)->accel != zqsig_accel_portable())

/* 4 divides `count`. */
void zq_gauss_samples_neon(const zq_gauss_table *table, int16_t *samples, const uint8_t *random,
                           size_t count);
int32_t zq_bliss_dot_neon(const int16_t *a, const int16_t *b, size_t count);
void zq_bliss_add_signed_neon(int16_t *v, const int16_t *s, size_t count, int32_t sign);
bool zq_bliss_unpack_public_neon(int16_t *a, const uint8_t *packed);

#endif
