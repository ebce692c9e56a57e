/* Big-endian words at any alignment: BLISS packs every field with its highest bit first. */
#ifndef ZQ_BLISS_BITS_H
#define ZQ_BLISS_BITS_H

#include <stddef.h>
#include <stdint.h>

#include "bliss/params.h"

static inline uint32_t zq_load32_big(const uint8_t *in) {
  return (uint32_t)in[0] << 24 | (uint32_t)in[1] << 16 | (uint32_t)in[2] << 8 | in[3];
}

static inline void zq_store32_big(uint8_t *out, uint32_t value) {
  out[0] = (uint8_t)(value >> 24);
  out[1] = (uint8_t)(value >> 16);
  out[2] = (uint8_t)(value >> 8);
  out[3] = (uint8_t)value;
}

/* The index that begins at bit `position`. It always lies in exactly two bytes. */
static inline uint16_t zq_bliss_index_at(const uint8_t *in, size_t position) {
  const uint32_t pair = (uint32_t)in[position / 8] << 8 | in[position / 8 + 1];
  return (uint16_t)(pair >> (7 - position % 8) & (ZQ_BLISS_N - 1));
}

#endif
