#ifndef ZQ_CRC_H
#define ZQ_CRC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* CRC-32 as in zlib: `before` is that of the earlier bytes, or 0. */
uint32_t zq_crc32(uint32_t before, const uint8_t *bytes, size_t count);

/* Finds the flipped bit that explains a `difference`, the XOR of the stored and the computed CRC of
 * `count` bytes. `bit` counts from the lowest of the first byte, and is 8 * count if the bytes need
 * no change. False if one bit does not explain it. Up to 11,450 bytes, two never pass for one. */
bool zq_crc32_locate(uint32_t difference, uint32_t count, uint32_t *bit);

#endif
