/* Handling of secret bytes. */
#ifndef ZQ_SECRET_H
#define ZQ_SECRET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroes memory, even where the compiler can see that it is not read again. NULL is ignored. */
void zq_wipe(void *memory, size_t bytes);

/* Zeroes the stack that the calls just made have used: the compiler leaves copies there that no
 * name reaches. */
void zq_wipe_stack(void);

/* The same after ML-DSA's small variant, whose calls are shallower. */
void zq_wipe_small_stack(void);

/* The same after a hash. */
void zq_wipe_shallow_stack(void);

/* Takes a time that depends only on the length. */
bool zq_equal(const uint8_t *a, const uint8_t *b, size_t bytes);

/* Marks where a value derived from secrets may begin to show in timing. The constant-time test
 * defines it, and runs the library under Valgrind with the secrets marked undefined. */
#ifndef ZQ_DECLASSIFY
#define ZQ_DECLASSIFY(memory, bytes) ((void)0)
#endif

/* Hides a value's origin, so that the compiler cannot turn arithmetic on a mask into a branch. */
static inline uint32_t zq_opaque(uint32_t value) {
#if defined(__GNUC__)
  __asm__("" : "+r"(value));
  return value;
#else
  const volatile uint32_t copy = value;
  return copy;
#endif
}

/* All ones if value < 0, else zero. */
static inline int32_t zq_negative_mask(int32_t value) {
  return (int32_t)zq_opaque((uint32_t)(value >> 31));
}

/* Whether value < 0, which timing may show from here on. */
static inline bool zq_show_negative(int32_t value) {
  int32_t negative = zq_negative_mask(value);
  ZQ_DECLASSIFY(&negative, sizeof negative);
  return negative != 0;
}

_Static_assert((-1 >> 1) == -1 && (int32_t)UINT32_MAX == -1,
               "the library needs two's complement and arithmetic right shifts");

#endif
