#include "mldsa/backend.h"
#include "mldsa/tuned.h"

void zq_tuned_decompose(const zq_mldsa_params *params, uint8_t *w1, zq_poly *w) {
  ZQ_MLDSA_BACKEND(decompose)(params, w1, w->at);
}

void zq_tuned_use_hints(const zq_mldsa_params *params, uint8_t *w1, zq_poly *w,
                        const uint8_t *indices, size_t count) {
  const unsigned bits = params->w1_bits;
  const unsigned last = params->w1_values - 1U;
  zq_tuned_decompose(params, w1, w);
  for (size_t i = 0; i < count; i++) {
    const unsigned shift = indices[i] * bits % 8;
    uint8_t *const first_byte = w1 + indices[i] * bits / 8;
    uint8_t *const last_byte = first_byte + (shift + bits > 8);
    const unsigned high = ((unsigned)*last_byte << 8 | *first_byte) >> shift & ((1U << bits) - 1);
    const unsigned above = high == last ? 0 : high + 1;
    const unsigned below = high == 0 ? last : high - 1;
    const unsigned flips = (high ^ (w->at[indices[i]] > 0 ? above : below)) << shift;
    *first_byte ^= (uint8_t)flips;
    *last_byte ^= (uint8_t)(flips >> 8);
  }
}

bool zq_tuned_exceeds(const zq_poly *a, int32_t bound) {
  return zq_show_negative(ZQ_MLDSA_BACKEND(exceeds)(a->at, bound));
}

bool zq_tuned_add_exceeds(zq_poly *a, const zq_poly *b, int32_t bound) {
  return zq_show_negative(ZQ_MLDSA_BACKEND(add_exceeds)(a->at, bound, b->at));
}

bool zq_tuned_subtract_exceeds(zq_poly *a, const zq_poly *b, int32_t bound) {
  return zq_show_negative(ZQ_MLDSA_BACKEND(subtract_exceeds)(a->at, bound, b->at));
}
