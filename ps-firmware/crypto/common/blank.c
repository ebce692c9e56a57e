#include "common/blank.h"

#include "common/bytes.h"
#include "common/secret.h"

int32_t zq_blank_mask(const uint8_t *key, size_t bytes) {
  uint32_t blank = 0;
  for (const uint8_t *end = key + bytes; end != key; end -= ZQ_BLANK_BLOCK_BYTES) {
    const uint32_t last = zq_load32(end - 4);
    const uint32_t fill = (uint32_t)((int32_t)last >> 31);
    const uint32_t difference =
        zq_opaque((zq_load32(end - 16) ^ fill) | (zq_load32(end - 12) ^ fill) |
                  (zq_load32(end - 8) ^ fill) | (last ^ fill));
    blank |= (difference - 1) & ~difference; /* its top bit is set only for zero */
  }
  return (int32_t)blank;
}
