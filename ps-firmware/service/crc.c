#include "crc.h"

/* Keys pass through here, so there is no table and no branch. */
uint32_t zq_crc32(uint32_t before, const uint8_t *bytes, size_t count) {
  uint32_t remainder = ~before;
  for (size_t i = 0; i < count; i++) {
    remainder ^= bytes[i];
#pragma GCC unroll 8
    for (unsigned bit = 0; bit < 8; bit++) {
      remainder = (remainder >> 1) ^ (0xEDB88320U & (0U - (remainder & 1U)));
    }
  }
  return ~remainder;
}
