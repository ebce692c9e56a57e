#include "bliss/gauss.h"

#include "bliss/gauss_tables.h"
#include "common/bytes.h"
#include "common/secret.h"

const zq_gauss_table *zq_gauss_table_of(unsigned level) {
  return &zq_gauss_tables[level];
}

/* For r and entries below 2^63. */
static uint32_t count_above(const uint64_t *entries, size_t count, uint64_t r) {
  uint64_t above = 0;
  for (size_t i = 0; i < count; i++) {
    above += (r - entries[i]) >> 63;
  }
  return (uint32_t)above;
}

static int32_t draw(const zq_gauss_table *table, const uint8_t *random) {
  const uint64_t low_63 = UINT64_MAX >> 1;
  const uint64_t top = zq_load64(random + 2);
  const int32_t sign = zq_negative_mask((int32_t)(top >> 32));
  const uint64_t high = top & low_63;
  /* r itself if it fits 63 bits. Otherwise all ones, which no small entry exceeds. */
  const uint64_t overflow = (uint64_t)(int64_t)zq_negative_mask(-(int32_t)(high >> 47));
  const uint64_t low = (zq_load64(random) | overflow) & low_63;
  const uint32_t magnitude =
      count_above(table->entries, table->large, high) +
      count_above(table->entries + table->large, (size_t)table->count - table->large, low);
  return ((int32_t)magnitude ^ sign) - sign;
}

void zq_gauss_samples(const zq_gauss_table *table, int16_t *samples, const uint8_t *random,
                      size_t count) {
  for (size_t i = 0; i < count; i++, random += ZQ_GAUSS_SAMPLE_BYTES) {
    const int32_t second = draw(table, random + ZQ_GAUSS_DRAW_BYTES);
    samples[i] = (int16_t)(draw(table, random) + table->multiplier * second);
  }
}
