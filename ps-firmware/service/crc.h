#ifndef ZQ_CRC_H
#define ZQ_CRC_H

#include <stddef.h>
#include <stdint.h>

/* CRC-32 as in zlib: `before` is that of the earlier bytes, or 0. */
uint32_t zq_crc32(uint32_t before, const uint8_t *bytes, size_t count);

#endif
