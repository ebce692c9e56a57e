/* Finds the part of a key that is erased flash, wiped memory, or was never written. */
#ifndef ZQ_BLANK_H
#define ZQ_BLANK_H

#include <stddef.h>
#include <stdint.h>

enum { ZQ_BLANK_BLOCK_BYTES = 32 };

/* Negative if some block ends in 16 bytes of 0xFF, or of zero. That finds any blank run of 47
 * bytes, and one of 16 at the end. For the fields of a true key, it has a chance below 2^-90.
 * `bytes` is a whole number of blocks. Takes constant time. */
int32_t zq_blank_mask(const uint8_t *key, size_t bytes);

#endif
