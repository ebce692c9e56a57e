/* Words at any alignment, little-endian unless named big. Compilers make each a single access where
 * the core allows. */
#ifndef ZQ_BYTES_H
#define ZQ_BYTES_H

#include <stdint.h>

static inline uint32_t zq_load24(const uint8_t *in) {
  return (uint32_t)in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16;
}

static inline uint32_t zq_load32(const uint8_t *in) {
  return (uint32_t)in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
}

static inline uint64_t zq_load64(const uint8_t *in) {
  return zq_load32(in) | (uint64_t)zq_load32(in + 4) << 32;
}

static inline void zq_store32(uint8_t *out, uint32_t value) {
  out[0] = (uint8_t)value;
  out[1] = (uint8_t)(value >> 8);
  out[2] = (uint8_t)(value >> 16);
  out[3] = (uint8_t)(value >> 24);
}

static inline void zq_store64(uint8_t *out, uint64_t value) {
  zq_store32(out, (uint32_t)value);
  zq_store32(out + 4, (uint32_t)(value >> 32));
}

static inline uint32_t zq_load_big32(const uint8_t *in) {
  return (uint32_t)in[0] << 24 | (uint32_t)in[1] << 16 | (uint32_t)in[2] << 8 | (uint32_t)in[3];
}

static inline void zq_store_big32(uint8_t *out, uint32_t value) {
  out[0] = (uint8_t)(value >> 24);
  out[1] = (uint8_t)(value >> 16);
  out[2] = (uint8_t)(value >> 8);
  out[3] = (uint8_t)value;
}

#endif
