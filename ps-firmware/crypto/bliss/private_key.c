#include "bliss/private_key.h"

#include "common/blank.h"
#include "common/bytes.h"
#include "common/secret.h"

/* Of a word whose odd bits are zero. */
static inline int32_t count_even_bits(uint32_t marks) {
  const uint32_t by_nibble = (marks + (marks >> 2)) & 0x33333333U;
  return (int32_t)(((by_nibble + (by_nibble >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24);
}

/* Of eight marks, three bits apart. */
static inline int32_t count_spaced_bits(uint32_t marks) {
  return (int32_t)(((marks + (marks >> 3)) & 0x1C71C7U) * 0x41041U >> 18 & 63);
}

/* Both give zero for a sound polynomial. Its fields are in two's complement, high bit first. */
static int32_t faults_in_pairs(const zq_bliss_params *params, const uint8_t *packed) {
  int32_t ones = params->ones;
  uint32_t minus_twos = 0;
  for (size_t at = 0; at < zq_bliss_secret_bytes(params); at += 4) {
    const uint32_t fields = zq_load32(packed + at);
    ones -= count_even_bits(fields & 0x55555555U);
    minus_twos |= fields >> 1 & ~fields;
  }
  return ones | (int32_t)(minus_twos & 0x55555555U);
}

static int32_t faults_in_triples(const zq_bliss_params *params, const uint8_t *packed) {
  int32_t ones = params->ones;
  int32_t twos = params->twos;
  uint32_t too_large = 0;
  for (size_t at = 0; at < zq_bliss_secret_bytes(params); at += 3) {
    const uint32_t fields = (uint32_t)(packed[at] << 16 | packed[at + 1] << 8 | packed[at + 2]);
    const uint32_t low = fields & 0x249249U;
    const uint32_t middle = fields >> 1 & 0x249249U;
    const uint32_t sign = fields >> 2 & 0x249249U;
    ones -= count_spaced_bits(low);
    twos -= count_spaced_bits(middle & ~low);
    too_large |= (sign & ~middle) | (~sign & middle & low); /* -4 and -3; 3 */
  }
  return ones | twos | (int32_t)too_large;
}

static int32_t faults_in(const zq_bliss_params *params, const uint8_t *packed) {
  return params->secret_bits == 2 ? faults_in_pairs(params, packed)
                                  : faults_in_triples(params, packed);
}

bool zq_bliss_is_well_formed(const zq_bliss_params *params, const zq_bliss_key *key) {
  const int32_t faults = faults_in(params, key->f) | faults_in(params, key->g);
  return !zq_show_negative(faults | -faults | zq_blank_mask(key->a, ZQ_BLISS_PUBLIC_BYTES));
}
