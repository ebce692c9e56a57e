/* A signature: for each coefficient the sign of z1, the low byte of |z1| and a codeword; then the
 * indices; then zeros up to a whole byte. All of it is public. */
#include <string.h>

#include "bliss/bits.h"
#include "bliss/huffman_tables.h"
#include "bliss/steps.h"

enum { PLAIN_BITS = 9, LONGEST_CODEWORD = 18, LONGEST_SIGNATURE = 2048 };

typedef struct {
  uint8_t *next;
  const uint8_t *end; /* a whole number of words ahead */
  uint32_t word;      /* filled from the top */
  int32_t room;       /* its free bits; a full word waits for the next field */
} bit_writer;

/* `bits` is 9 to 27. False when out of space. */
static inline bool put(bit_writer *writer, uint32_t field, uint32_t bits) {
  writer->room -= (int32_t)bits;
  if (writer->room < 0) {
    zq_store32_big(writer->next, writer->word | field >> -writer->room);
    writer->next += 4;
    writer->word = 0;
    writer->room += 32;
    if (writer->next == writer->end) {
      return false;
    }
  }
  writer->word |= field << writer->room;
  return true;
}

static size_t encode(const zq_bliss_params *params, uint8_t *signature, const int16_t *z1,
                     const int16_t *z2, const uint16_t *indices) {
  const zq_huffman_code *const code = &zq_huffman_codes[params->level];
  const int32_t rows = code->rows;
  const uint32_t *const middle = code->words + (ptrdiff_t)code->reach * rows;
  bit_writer writer = {signature, signature + params->max_signature_bytes, 0, 32};
#pragma GCC unroll 4
  for (size_t j = 0; j < ZQ_BLISS_N; j++) {
    const int32_t value = z1[j];
    const int32_t size = value < 0 ? -value : value;
    const uint32_t word = middle[z2[j] * rows + (size >> 8)];
    const uint32_t plain = ((uint32_t)size & 0xFF) | (uint32_t)value >> 31 << 8;
    if (!put(&writer, plain << (word & 0xFF) | word >> 8, (word & 0xFF) + PLAIN_BITS)) {
      return 0;
    }
  }
  for (size_t i = 0; i < params->kappa; i++) {
    if (!put(&writer, indices[i], ZQ_BLISS_INDEX_BITS)) {
      return 0;
    }
  }
  for (; writer.room < 32; writer.room += 8, writer.word <<= 8) {
    *writer.next++ = (uint8_t)(writer.word >> 24);
  }
  return (size_t)(writer.next - signature);
}

size_t zq_bliss_encode(const zq_bliss_params *params, uint8_t *signature, const int16_t *z1,
                       const int16_t *z2, const uint16_t *indices) {
  const size_t bytes = encode(params, signature, z1, z2, indices);
  if (bytes == 0) {
    memset(signature, 0, params->max_signature_bytes);
  }
  return bytes;
}

/* At least 25 bits from `position` on, at the top. */
static inline uint32_t peek(const uint8_t *in, size_t position) {
  return zq_load32_big(in + position / 8) << position % 8;
}

/* The same form as short_words, for the rare others. The code is complete, so one matches. */
static int32_t long_word(const zq_huffman_code *code, uint32_t window) {
  for (int32_t high = 0;; high++) {
    for (int32_t column = 0; column <= 2 * code->reach; column++) {
      const uint32_t word = code->words[column * code->rows + high];
      if (window >> (32 - (word & 0xFF)) == word >> 8) {
        return (column - code->reach) * 4096 + high * 256 + (int32_t)(word & 0xFF);
      }
    }
  }
}

bool zq_bliss_decode(const zq_bliss_params *params, int16_t *z1, int16_t *z2, uint16_t *indices,
                     const uint8_t *signature, size_t bytes) {
  const zq_huffman_code *const code = &zq_huffman_codes[params->level];
  const int16_t *const short_words = code->short_words;
  const size_t index_bits = (size_t)params->kappa * ZQ_BLISS_INDEX_BITS;
  if (bytes > LONGEST_SIGNATURE || 8 * bytes < index_bits) {
    return false;
  }
  /* The indices leave room for four coefficients to be read between tests of the position. */
  _Static_assert(4 * (PLAIN_BITS + LONGEST_CODEWORD) + 32 <= 23 * ZQ_BLISS_INDEX_BITS, "overrun");
  const size_t limit = 8 * bytes - index_bits;
  size_t position = 0;
  for (const int16_t *const end = z1 + ZQ_BLISS_N; z1 != end; z1 += 4, z2 += 4) {
#pragma GCC unroll 4
    for (size_t j = 0; j < 4; j++) {
      const uint32_t window = peek(signature, position);
      int32_t entry = short_words[window >> 15 & 0xFF];
      position += PLAIN_BITS;
      if (entry == 0) {
        entry = long_word(code, peek(signature, position));
      }
      position += (uint32_t)entry & 0xFF;
      const int32_t sign = (int32_t)window >> 31;
      const int32_t flipped = ((entry & 0x700) | (int32_t)(window >> 23 & 0xFF)) ^ sign;
      if (flipped == -1) {
        return false; /* minus zero */
      }
      z1[j] = (int16_t)(flipped - sign);
      z2[j] = (int16_t)(entry >> 12);
    }
    if (position > limit) {
      return false;
    }
  }
  const size_t padding = limit - position;
  if (padding >= 8 || (signature[bytes - 1] & ((1U << padding) - 1)) != 0) {
    return false;
  }
  for (size_t i = 0; i < params->kappa; i++, position += ZQ_BLISS_INDEX_BITS) {
    indices[i] = zq_bliss_index_at(signature, position);
  }
  return true;
}
