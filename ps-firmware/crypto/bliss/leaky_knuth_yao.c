/* Knuth and Yao's walk down the tree of the probabilities' bits, twice. NOT CONSTANT-TIME. */
#include "bliss/leaky_knuth_yao_tables.h"

static int32_t ones_in(uint32_t byte) {
  byte -= byte >> 1 & 0x55;
  byte = (byte & 0x33) + (byte >> 2 & 0x33);
  return (int32_t)((byte + (byte >> 4)) & 0x0F);
}

/* The row of the one that has `before` ones ahead of it. */
static int32_t row_of_one(const uint8_t *column, int32_t before) {
  int32_t row = 0;
  for (; ones_in(*column) <= before; column++, row += 8) {
    before -= ones_in(*column);
  }
  for (uint32_t byte = *column;; byte >>= 1, row++) {
    before -= (int32_t)(byte & 1);
    if (before < 0) {
      return row;
    }
  }
}

/* `distance` counts inner nodes of one level of the tree, which are fewer than twice the rows. */
static int32_t draw(const zq_knuth_yao_table *table, zq_random_bits *bits) {
  for (;;) {
    int32_t distance = 0;
    for (size_t column = 0; column < ZQ_KNUTH_YAO_COLUMNS; column++) {
      distance = 2 * distance + (int32_t)zq_random_field(bits, 1);
      if (distance < table->totals[column]) {
        return zq_with_random_sign(row_of_one(table->bits + table->starts[column], distance), bits);
      }
      distance -= table->totals[column];
    }
  }
}

static int32_t sample(unsigned level, zq_random_bits *bits) {
  const zq_knuth_yao_table *const table = &zq_knuth_yao_tables[level];
  const int32_t first = draw(table, bits);
  return first + table->multiplier * draw(table, bits);
}

static size_t table_bytes(unsigned level) {
  return zq_knuth_yao_tables[level].starts[ZQ_KNUTH_YAO_COLUMNS] + sizeof zq_matrix_starts_i +
         sizeof zq_matrix_totals_i;
}

const zqsig_bliss_sampler zq_knuth_yao_sampler = {ZQSIG_BLISS_KNUTH_YAO, sample, table_bytes};
