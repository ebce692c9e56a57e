#include "bliss/params.h"

#include <stddef.h>

#define LEVEL_I                                                                        \
  .level = 0, .kappa = 23, .d = 10, .p = 24, .secret_bits = 2, .ones = 154, .twos = 0, \
  .max_signature_bytes = 924, .infinity_bound = 2047, .norm_bound = 12872U * 12872U
#define LEVEL_III                                                                      \
  .level = 1, .kappa = 30, .d = 9, .p = 48, .secret_bits = 3, .ones = 216, .twos = 16, \
  .max_signature_bytes = 996, .infinity_bound = 1760, .norm_bound = 10206U * 10206U
#define LEVEL_IV                                                                       \
  .level = 2, .kappa = 39, .d = 8, .p = 96, .secret_bits = 3, .ones = 231, .twos = 31, \
  .max_signature_bytes = 1068, .infinity_bound = 1613, .norm_bound = 9901U * 9901U

/* K, and set I's infinity bound, are strongSwan's. */
static const zq_bliss_params sets[] = {
    {.set = ZQSIG_BLISS_I, LEVEL_I, .shift_bound = 46539, .n_kappa_bound = 46479},
    {.set = ZQSIG_BLISS_III, LEVEL_III, .shift_bound = 128113, .n_kappa_bound = 128625},
    {.set = ZQSIG_BLISS_IV, LEVEL_IV, .shift_bound = 244186, .n_kappa_bound = 244669},
    {.set = ZQSIG_BLISS_B_I, LEVEL_I, .shift_bound = 17954, .greedy = true},
    {.set = ZQSIG_BLISS_B_III, LEVEL_III, .shift_bound = 42455, .greedy = true},
    {.set = ZQSIG_BLISS_B_IV, LEVEL_IV, .shift_bound = 70034, .greedy = true},
};

const zq_bliss_params *zq_bliss_find_params(zqsig_bliss_set set) {
  for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++) {
    if (sets[i].set == set) {
      return &sets[i];
    }
  }
  return NULL;
}
