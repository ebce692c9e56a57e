#include "mldsa/hints.h"

#include <string.h>

#include "common/bytes.h"

/* word is not 0. */
static inline unsigned lowest_bit(uint32_t word) {
#if defined(__GNUC__)
  return (unsigned)__builtin_ctzl(word);
#else
  unsigned bit = 0;
  while ((word >> bit & 1) == 0) {
    bit++;
  }
  return bit;
#endif
}

bool zq_mldsa_encode_hints(const zq_mldsa_params *params, uint8_t *encoded, const uint8_t *bitmap) {
  const size_t k = params->k;
  uint8_t *const totals = encoded + params->omega;
  uint8_t *next = encoded;
  for (size_t row = 0; row < k; row++) {
    for (unsigned first = 0; first < ZQ_MLDSA_N; first += 32, bitmap += 4) {
      for (uint32_t word = zq_load32(bitmap); word != 0; word &= word - 1) {
        if (next == totals) {
          memset(encoded, 0, params->omega + k);
          return false;
        }
        *next++ = (uint8_t)(first + lowest_bit(word));
      }
    }
    totals[row] = (uint8_t)(next - encoded);
  }
  memset(next, 0, (size_t)(totals - next));
  return true;
}

bool zq_mldsa_decode_hints(const zq_mldsa_params *params, uint8_t *bitmap, const uint8_t *encoded) {
  const size_t k = params->k;
  const size_t omega = params->omega;
  size_t used = 0;
  memset(bitmap, 0, k * ZQ_MLDSA_HINT_BITMAP_BYTES);
  for (size_t row = 0; row < k; row++, bitmap += ZQ_MLDSA_HINT_BITMAP_BYTES) {
    const size_t total = encoded[omega + row];
    if (total < used || total > omega) {
      return false;
    }
    for (unsigned least = 0; used < total; used++) {
      const unsigned index = encoded[used];
      if (index < least) {
        return false;
      }
      bitmap[index / 8] |= (uint8_t)(1U << index % 8);
      least = index + 1;
    }
  }
  for (; used < omega; used++) {
    if (encoded[used] != 0) {
      return false;
    }
  }
  return true;
}

bool zq_mldsa_hints_are_canonical(const zq_mldsa_params *params, const uint8_t *encoded) {
  const size_t omega = params->omega;
  size_t used = 0;
  for (size_t row = 0; row < params->k; row++) {
    const size_t total = encoded[omega + row];
    if (total < used || total > omega) {
      return false;
    }
    for (size_t i = used + 1; i < total; i++) {
      if (encoded[i] <= encoded[i - 1]) {
        return false;
      }
    }
    used = total;
  }
  for (; used < omega; used++) {
    if (encoded[used] != 0) {
      return false;
    }
  }
  return true;
}
