/* The cumulative table of Poeppelmann, Ducas and Gueneysu (2014): a guide, short entries, and
 * Peikert's convolution of two draws. NOT CONSTANT-TIME. */
#include "bliss/leaky_cdt_tables.h"

/* A uniform r in [0, 1), whose bytes are drawn when a comparison first needs them. */
typedef struct {
  uint8_t bytes[ZQ_CDT_BYTES];
  size_t drawn;
} lazy_uniform;

static bool is_below(const zq_cdt_table *table, lazy_uniform *r, uint32_t index,
                     zq_random_bits *bits) {
  size_t zeros = 0;
  while (table->groups[zeros + 1].first <= index) {
    zeros++;
  }
  const zq_cdt_group *const group = &table->groups[zeros];
  const uint8_t *const entry =
      table->bytes + group->offset + (size_t)(index - group->first) * group->width;
  for (size_t i = 0; i < zeros + group->width; i++) {
    if (i == r->drawn) {
      r->bytes[r->drawn++] = (uint8_t)zq_random_byte(bits);
    }
    const uint8_t digit = i < zeros ? 0 : entry[i - zeros];
    if (r->bytes[i] != digit) {
      return r->bytes[i] < digit;
    }
  }
  return false;
}

/* The largest i in low..high with r < R[i]; that holds for `low`. */
static uint32_t search(const zq_cdt_table *table, uint32_t first_byte, uint32_t low, uint32_t high,
                       zq_random_bits *bits) {
  lazy_uniform r;
  r.bytes[0] = (uint8_t)first_byte;
  r.drawn = 1;
  while (low < high) {
    const uint32_t middle = (low + high + 1) / 2;
    if (is_below(table, &r, middle, bits)) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

static inline int32_t draw(const zq_cdt_table *table, zq_random_bits *bits) {
  const uint32_t byte = zq_random_byte(bits);
  const uint32_t low = table->guide[byte];
  const uint32_t high = byte > 0 ? table->guide[byte - 1] : table->groups[ZQ_CDT_BYTES].first - 1U;
  const uint32_t magnitude = low == high ? low : search(table, byte, low, high, bits);
  return zq_with_random_sign((int32_t)magnitude, bits);
}

static int32_t sample(unsigned level, zq_random_bits *bits) {
  const zq_cdt_table *const table = &zq_cdt_tables[level];
  const int32_t first = draw(table, bits);
  return first + table->multiplier * draw(table, bits);
}

static size_t table_bytes(unsigned level) {
  return zq_cdt_tables[level].groups[ZQ_CDT_BYTES].offset + sizeof zq_cdt_guide_i +
         sizeof zq_cdt_groups_i;
}

const zqsig_bliss_sampler zq_cdt_sampler = {ZQSIG_BLISS_CDT, sample, table_bytes};
