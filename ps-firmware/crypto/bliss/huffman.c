/* A signature: for each coefficient the sign of z1, the low byte of |z1| and a codeword; then the
 * indices; then zeros up to a whole byte. All of it is public. */
#include <string.h>

#include "bliss/bits.h"
#include "bliss/huffman_tables.h"
#include "bliss/steps.h"
#include "common/build.h"

enum { PLAIN_BITS = 9, LONGEST_LENGTH = 27, LENGTH_MASK = 31, LONGEST_SIGNATURE = 2048 };

typedef struct {
  uint8_t *next;
  const uint8_t *end; /* a whole number of words ahead */
  uint32_t word;      /* filled from the top */
  uint32_t used;      /* 0 to 31 */
} bit_writer;

/* `field` has `bits` bits, at its top. False when out of space. */
static inline bool put(bit_writer *writer, uint32_t field, uint32_t bits) {
  const uint32_t before = writer->used;
  writer->word |= field >> before;
  writer->used += bits;
  if (writer->used >= 32) {
    if (writer->next == writer->end) {
      return false;
    }
    zq_store32_big(writer->next, writer->word);
    writer->next += 4;
    writer->word = field << (32 - before);
    writer->used -= 32;
  }
  return true;
}

enum { BATCH = 32 };

/* Each coefficient's entry in the table, and its plain bits. Apart from the rest, so that the
 * compiler can use vectors. False if one is not in the table, as faulty logic can cause. */
static inline bool split(uint16_t *restrict entries, uint16_t *restrict plain, const int16_t *z1,
                         const int16_t *z2, int32_t reach) {
  uint16_t highest = 0;
  for (size_t j = 0; j < BATCH; j++) {
    const uint16_t size = (uint16_t)(z1[j] < 0 ? -z1[j] : z1[j]);
    entries[j] = (uint16_t)((z2[j] + reach) * ZQ_HUFFMAN_ROWS + (size >> 8));
    /* The table's top bit cancels bit 8 of the size, and so leaves that place to the sign. */
    plain[j] = (uint16_t)(size << 7 ^ (z1[j] & 0x8000));
    if (entries[j] > highest) highest = entries[j];
  }
  return highest < (2 * reach + 1) * ZQ_HUFFMAN_ROWS;
}

static size_t encode(const zq_bliss_params *params, uint8_t *signature, const int16_t *z1,
                     const int16_t *z2, const uint16_t *indices) {
  const zq_huffman_code *const code = &zq_huffman_codes[params->level];
  bit_writer writer = {signature, signature + params->max_signature_bytes, 0, 0};
  for (size_t done = 0; done < ZQ_BLISS_N; done += BATCH) {
    uint16_t entries[BATCH];
    uint16_t plain[BATCH];
    if (!split(entries, plain, z1 + done, z2 + done, code->reach)) return 0;
    for (size_t first = 0; first < BATCH; first += 8) {
      ZQ_UNROLLED
      for (size_t j = 0; j < 8; j++) {
        const uint32_t word = code->words[entries[first + j]];
        const uint32_t field = (word & ~(uint32_t)LENGTH_MASK) ^ (uint32_t)plain[first + j] << 16;
        if (!put(&writer, field, word & LENGTH_MASK)) {
          return 0;
        }
      }
    }
  }
  for (size_t i = 0; i < params->kappa; i++) {
    if (!put(&writer, (uint32_t)indices[i] << 23, ZQ_BLISS_INDEX_BITS)) {
      return 0;
    }
  }
  if (writer.used > 0 && writer.next == writer.end) {
    return 0;
  }
  for (uint32_t done = 0; done < writer.used; done += 8) {
    *writer.next++ = (uint8_t)(writer.word >> (24 - done));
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
static ZQ_OWN_FRAME int32_t long_word(const zq_huffman_code *code, const uint8_t *signature,
                                      size_t position) {
  const uint32_t window = peek(signature, position + PLAIN_BITS) >> PLAIN_BITS;
  for (int32_t at = 0;; at++) {
    const uint32_t length = code->words[at] & LENGTH_MASK;
    if (length != 0 && (window ^ code->words[at]) << 1 >> (33 - length) == 0) {
      return ((at >> 3) - code->reach) * 65536 + (at & 7) * 256 + (int32_t)length;
    }
  }
}

/* Gives the bits that the coefficients took, or more than `limit` if they are malformed. The
 * indices leave room for four coefficients to be read between tests of the position. */
static ZQ_OWN_FRAME size_t decode_pairs(const zq_huffman_code *code, int16_t *z1, int16_t *z2,
                                        const uint8_t *signature, size_t limit) {
  _Static_assert(4 * LONGEST_LENGTH + 32 <= 23 * ZQ_BLISS_INDEX_BITS, "no read overruns");
  const int32_t *const short_words = code->short_words;
  size_t position = 0;
  for (const int16_t *const end = z1 + ZQ_BLISS_N; z1 != end && position <= limit;
       z1 += 4, z2 += 4) {
    ZQ_UNROLLED
    for (size_t j = 0; j < 4; j++) {
      const uint32_t window = peek(signature, position);
      int32_t entry = short_words[window >> 15 & 0xFF];
      if (entry == 0) {
        entry = long_word(code, signature, position);
      }
      position += (uint32_t)entry & 0xFF;
      const int32_t sign = (int32_t)window >> 31;
      const int32_t flipped = ((entry & 0x700) | (int32_t)(window >> 23 & 0xFF)) ^ sign;
      if (flipped == -1) {
        return SIZE_MAX; /* minus zero */
      }
      z1[j] = (int16_t)(flipped - sign);
      z2[j] = (int16_t)(entry >> 16);
    }
  }
  return position;
}

bool zq_bliss_decode(const zq_bliss_params *params, int16_t *z1, int16_t *z2, uint16_t *indices,
                     const uint8_t *signature, size_t bytes) {
  const size_t index_bits = (size_t)params->kappa * ZQ_BLISS_INDEX_BITS;
  if (bytes > LONGEST_SIGNATURE || 8 * bytes < index_bits) {
    return false;
  }
  const size_t limit = 8 * bytes - index_bits;
  size_t position = decode_pairs(&zq_huffman_codes[params->level], z1, z2, signature, limit);
  const size_t padding = limit - position;
  if (position > limit || padding >= 8 || (signature[bytes - 1] & ((1U << padding) - 1)) != 0) {
    return false;
  }
  for (size_t i = 0; i < params->kappa; i++, position += ZQ_BLISS_INDEX_BITS) {
    indices[i] = zq_bliss_index_at(signature, position);
  }
  return true;
}
