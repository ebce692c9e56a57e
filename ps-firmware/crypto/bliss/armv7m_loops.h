/* zq_gauss_samples, zq_bliss_dot and zq_bliss_add_signed for the Cortex-M3 and M4. */
#ifndef ZQ_BLISS_LOOPS_ARMV7M_H
#define ZQ_BLISS_LOOPS_ARMV7M_H

#include <stddef.h>
#include <stdint.h>

#include "bliss/gauss.h"
#include "common/armv7m.h"
#include "zqsig/accel.h"

/* A constant on other processors, so that even an unoptimised build refers to no assembly. */
#define ZQ_BLISS_IN_ASSEMBLY(job) (ZQ_ARMV7M && (job)->accel != zqsig_accel_portable())

#if ZQ_ARMV7M
_Static_assert(offsetof(zq_gauss_table, large) == 4 && offsetof(zq_gauss_table, count) == 5 &&
                   offsetof(zq_gauss_table, multiplier) == 6,
               "the assembly knows this layout");
#endif

/* `count` is even. */
void zq_gauss_samples_armv7m(const zq_gauss_table *table, int16_t *samples, const uint8_t *random,
                             size_t count);
int32_t zq_bliss_dot_armv7m(const int16_t *a, const int16_t *b, size_t count);
void zq_bliss_add_signed_armv7m(int16_t *v, const int16_t *s, size_t count, int32_t sign);

#endif
