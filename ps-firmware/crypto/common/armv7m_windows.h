#ifndef ZQ_COMMON_ARMV7M_WINDOWS_H
#define ZQ_COMMON_ARMV7M_WINDOWS_H

#include <stddef.h>
#include <stdint.h>

#include "common/armv7m.h"

/* sums[i] = start + the windows' words i, mod 2^32, for i < words, a positive multiple of 8.
 * `windows` lists those to add, NULL, those to take away, and NULL; the list is used up. */
void zq_sum_windows(uint32_t *sums, size_t words, const uint32_t **windows, uint32_t start);

#endif
