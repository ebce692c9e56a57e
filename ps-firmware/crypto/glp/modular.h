/* Arithmetic mod p with 32-bit products alone, since the Cortex-M3's long ones show their operands.
 */
#ifndef ZQ_GLP_MODULAR_H
#define ZQ_GLP_MODULAR_H

#include <stdint.h>

#include "common/secret.h"
#include "glp/params.h"

/* For any x: in (-p / 6, 7 p / 6), as p is just under 2^23. */
static inline int32_t zq_glp_reduce(int32_t x) {
  return x - (x >> 23) * ZQ_GLP_P;
}

/* From (-m, 2 m) to [0, m). */
static inline int32_t zq_glp_wrap(int32_t x, int32_t m) {
  x += (zq_negative_mask(x) & m) - m;
  return x + (zq_negative_mask(x) & m);
}

/* For any x: in [0, p). */
static inline int32_t zq_glp_canonical(int32_t x) {
  return zq_glp_wrap(zq_glp_reduce(x), ZQ_GLP_P);
}

/* x times an entry of a table, whose quotient lies N entries on. For any x: in (-p / 4, 13 p / 4),
 * since the estimate of x * quotient / 2^32 falls short by less than 3. */
static inline int32_t zq_glp_times(int32_t x, const int32_t *factor) {
  const int32_t quotient = factor[ZQ_GLP_N];
  const int32_t estimate = (x >> 16) * (quotient >> 16) + ((x >> 16) * (quotient & 0xFFFF) >> 16) +
                           ((x & 0xFFFF) * (quotient >> 16) >> 16);
  return (int32_t)((uint32_t)x * (uint32_t)*factor - (uint32_t)estimate * ZQ_GLP_P);
}

#endif
