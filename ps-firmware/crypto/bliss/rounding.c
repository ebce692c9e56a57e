#include "bliss/rounding.h"

#include <stddef.h>

bool zq_bliss_is_short(const zq_bliss_params *params, const int16_t *z1, const int16_t *z2) {
  const int32_t largest = params->infinity_bound - 1;
  const int32_t largest_square = largest * largest;
  const int32_t scale = 1 << params->d;
  int32_t over = 0;
  uint32_t sum = 0; /* cannot wrap unless `over` is negative */
  for (size_t j = 0; j < ZQ_BLISS_N; j++) {
    const int32_t first = z1[j] * z1[j];
    const int32_t second = (z2[j] * scale) * (z2[j] * scale);
    over |= (largest_square - first) | (largest_square - second);
    sum += (uint32_t)(first + second);
  }
  int32_t fails = zq_negative_mask(over | (int32_t)(sum | (params->norm_bound - 1 - sum)));
  ZQ_DECLASSIFY(&fails, sizeof fails);
  return fails == 0;
}
