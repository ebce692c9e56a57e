/* The sampler of Ducas, Durmus, Lepoint and Lyubashevsky (2013). NOT CONSTANT-TIME. */
#include "bliss/leaky.h"

enum { BINARY_GAUSSIAN_LIMIT = 16 }; /* would have weight 2^-256 */

/* Whether a uniform number is below `limit`, drawing only the bytes that decide it. */
static bool is_below(const uint32_t *limit, zq_random_bits *bits) {
  for (unsigned i = 0; i < 4 * ZQ_LIMBS; i++) {
    const uint32_t digit = limit[i / 4] >> (24 - 8 * (i % 4)) & 0xFF;
    const uint32_t byte = zq_random_field(bits, 8);
    if (byte != digit) {
      return byte < digit;
    }
  }
  return false;
}

/* True with probability exp(-t / 2 sigma^2). The highest bits are the likeliest to fail. */
static bool exponential_coin(const zq_power_table *table, uint32_t t, zq_random_bits *bits) {
  if (t >> table->bernoulli_rows != 0) {
    return false;
  }
  for (size_t row = table->bernoulli_rows; row-- > 0;) {
    if ((t >> row & 1) != 0 && !is_below(table->powers + ZQ_LIMBS * row, bits)) {
      return false;
    }
  }
  return true;
}

/* x >= 0, with weight 2^(-x^2). Going on from x needs a one, and then 2x zeros. */
static uint32_t binary_gaussian(zq_random_bits *bits) {
  uint32_t x = 0;
  while (zq_random_field(bits, 1) != 0) {
    uint32_t zeros = 0;
    while (zeros < 2 * x && zq_random_field(bits, 1) == 0) {
      zeros++;
    }
    x = zeros == 2 * x && x + 1 < BINARY_GAUSSIAN_LIMIT ? x + 1 : 0;
  }
  return x;
}

static int32_t sample(unsigned level, zq_random_bits *bits) {
  const zq_power_table *const table = zq_power_table_of(level);
  for (;;) {
    const uint32_t base = table->k * binary_gaussian(bits);
    const uint32_t y = zq_random_below(bits, table->k);
    if (exponential_coin(table, y * (y + 2 * base), bits)) {
      const bool negative = zq_random_field(bits, 1) != 0;
      if (!negative || base + y != 0) { /* or zero would come twice as often */
        return negative ? -(int32_t)(base + y) : (int32_t)(base + y);
      }
    }
  }
}

static size_t table_bytes(unsigned level) {
  return sizeof(uint32_t) * ZQ_LIMBS * zq_power_table_of(level)->bernoulli_rows;
}

const zqsig_bliss_sampler zq_bernoulli_sampler = {ZQSIG_BLISS_BERNOULLI, sample, table_bytes};
