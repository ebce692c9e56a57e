/* The discrete Ziggurat of Buchmann, Cabarcas, Goepfert, Huelsing and Weiden (2013).
 * NOT CONSTANT-TIME. */
#include <string.h>

#include "bliss/leaky_ziggurat_tables.h"

/* a = floor(a * b / 2^128) */
static void scale(uint32_t *a, const uint32_t *b) {
  uint32_t product[2 * ZQ_LIMBS] = {0};
  for (size_t i = ZQ_LIMBS; i-- > 0;) {
    uint64_t carry = 0;
    for (size_t j = ZQ_LIMBS; j-- > 0; carry >>= 32) {
      carry += (uint64_t)a[i] * b[j] + product[i + j + 1];
      product[i + j + 1] = (uint32_t)carry;
    }
    product[i] = (uint32_t)carry;
  }
  memcpy(a, product, ZQ_LIMBS * sizeof *a);
}

/* Gives whether a < b. */
static bool subtract(uint32_t *difference, const uint32_t *a, const uint32_t *b) {
  uint64_t borrow = 0;
  for (size_t i = ZQ_LIMBS; i-- > 0;) {
    const uint64_t limb = (uint64_t)a[i] - b[i] - borrow;
    difference[i] = (uint32_t)limb;
    borrow = limb >> 63;
  }
  return borrow != 0;
}

/* Whether a uniform height between `top` and the next height down is under the curve at x. */
static bool is_under_curve(unsigned level, const uint32_t *top, uint32_t x, zq_random_bits *bits) {
  const uint32_t *const bottom = top + ZQ_LIMBS;
  const uint32_t *power = zq_power_table_of(level)->powers;
  uint32_t curve[ZQ_LIMBS] = {1U << 31};
  for (uint32_t square = x * x; square != 0; square >>= 1, power += ZQ_LIMBS) {
    if ((square & 1) != 0) {
      scale(curve, power);
    }
  }
  uint32_t uniform[ZQ_LIMBS] = {0};
  for (size_t i = 0; i < sizeof uniform; i++) {
    uniform[i / 4] = uniform[i / 4] << 8 | zq_random_byte(bits);
  }
  uint32_t height[ZQ_LIMBS];
  subtract(height, top, bottom);
  scale(height, uniform);
  return !subtract(curve, curve, bottom) && subtract(height, height, curve);
}

static int32_t sample(const zq_ziggurat_table *tables, unsigned level, zq_random_bits *bits) {
  const zq_ziggurat_table *const table = &tables[level];
  for (;;) {
    const size_t above = zq_random_field(bits, table->index_bits);
    const uint32_t x = zq_random_below(bits, table->widths[above + 1] + 1U);
    if ((above > 0 && x <= table->widths[above]) ||
        is_under_curve(level, table->heights + ZQ_LIMBS * above, x, bits)) {
      const bool negative = zq_random_field(bits, 1) != 0;
      if (!negative || x != 0) { /* or zero would come twice as often */
        return negative ? -(int32_t)x : (int32_t)x;
      }
    }
  }
}

#define DEFINE_SIZE(rectangles)                                                     \
  static int32_t sample_##rectangles(unsigned level, zq_random_bits *bits) {        \
    return sample(zq_ziggurat_tables_##rectangles, level, bits);                    \
  }                                                                                 \
  static size_t table_bytes_##rectangles(unsigned level) {                          \
    (void)level;                                                                    \
    return sizeof zq_widths_##rectangles##_i + sizeof zq_heights_##rectangles##_i + \
           sizeof(uint32_t) * ZQ_LIMBS * ZQ_POWER_ROWS;                             \
  }

DEFINE_SIZE(128)
DEFINE_SIZE(256)
DEFINE_SIZE(512)

const zqsig_bliss_sampler zq_ziggurat_samplers[3] = {
    {ZQSIG_BLISS_ZIGGURAT_128, sample_128, table_bytes_128},
    {ZQSIG_BLISS_ZIGGURAT_256, sample_256, table_bytes_256},
    {ZQSIG_BLISS_ZIGGURAT_512, sample_512, table_bytes_512},
};
