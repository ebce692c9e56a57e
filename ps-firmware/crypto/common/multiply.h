/* Products of 64 bits, in a time that does not depend on the factors. */
#ifndef ZQ_MULTIPLY_H
#define ZQ_MULTIPLY_H

#include <stdint.h>

#include "common/secret.h"

/* On a 32-bit Arm core without the DSP extension, such as the Cortex-M3, a long multiply finishes
 * early on small operands, or is a library routine with branches. This holds without the assembly
 * too. */
#if (defined(__arm__) || defined(__ICCARM__)) && !defined(__ARM_FEATURE_DSP)
#define ZQ_LONG_MULTIPLY_LEAKS 1
#else
#define ZQ_LONG_MULTIPLY_LEAKS 0
#endif

/* The high word of a b, from products of halves. */
static inline int32_t zq_high_word(int32_t a, int32_t b) {
  const uint32_t lowest = ((uint32_t)a & 0xFFFF) * ((uint32_t)b & 0xFFFF);
  const int32_t first = (a >> 16) * (b & 0xFFFF) + (int32_t)(lowest >> 16);
  const int32_t second = (a & 0xFFFF) * (b >> 16) + (first & 0xFFFF);
  return (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16);
}

static inline int64_t zq_signed_product(int32_t a, int32_t b) {
#if ZQ_LONG_MULTIPLY_LEAKS
  const uint32_t low = (uint32_t)a * (uint32_t)b;
  return (int64_t)((uint64_t)zq_opaque((uint32_t)zq_high_word(a, b)) << 32 | low);
#else
  return (int64_t)a * b;
#endif
}

static inline uint64_t zq_unsigned_product(uint32_t a, uint32_t b) {
#if ZQ_LONG_MULTIPLY_LEAKS
  const uint64_t middle =
      (uint64_t)zq_opaque((a >> 16) * (b & 0xFFFF)) + zq_opaque((a & 0xFFFF) * (b >> 16));
  return ((uint64_t)zq_opaque((a >> 16) * (b >> 16)) << 32) + (middle << 16) +
         zq_opaque((a & 0xFFFF) * (b & 0xFFFF));
#else
  return (uint64_t)a * b;
#endif
}

#endif
