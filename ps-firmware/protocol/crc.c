#include "crc.h"

/* Keys pass through here, so there is no table and no branch. */
static uint32_t shifted(uint32_t remainder) {
  return (remainder >> 1) ^ (0xEDB88320U & (0U - (remainder & 1U)));
}

uint32_t zq_crc32(uint32_t before, const uint8_t *bytes, size_t count) {
  uint32_t remainder = ~before;
  for (size_t i = 0; i < count; i++) {
    remainder ^= bytes[i];
#pragma GCC unroll 8
    for (unsigned bit = 0; bit < 8; bit++) remainder = shifted(remainder);
  }
  return ~remainder;
}

/* The difference depends on the error alone, and not on the bytes. */
bool zq_crc32_locate(uint32_t difference, uint32_t count, uint32_t *bit) {
  *bit = 8 * count;
  if ((difference & (difference - 1)) == 0) return true;
  for (uint32_t remainder = 1; *bit > 0;) {
    --*bit;
    remainder = shifted(remainder);
    if (remainder == difference) return true;
  }
  *bit = 8 * count;
  return false;
}
