#include "mldsa/armv7m_coding.h"
#include "mldsa/neon_coding.h"
#include "mldsa/rounding.h"
#include "mldsa/tuned.h"

void zq_tuned_decompose(const zq_mldsa_params *params, uint8_t *w1, zq_poly *w) {
#if ZQ_ARMV7M
  (params->w1_values == 44 ? zq_mldsa_decompose_44 : zq_mldsa_decompose_16)(w1, w->at);
#elif ZQ_NEON
  zq_neon_decompose(params, w1, w->at);
#else
  const zq_mldsa_params local = *params; /* which no store through w1 can change */
  for (size_t first = 0; first < ZQ_MLDSA_N; first += 4) {
    uint32_t fields = 0;
    for (unsigned i = 0; i < 4; i++) {
      const zq_split split = zq_decompose(&local, w->at[first + i]);
      w->at[first + i] = split.low;
      fields |= (uint32_t)split.high << i * local.w1_bits;
    }
    for (unsigned bits = 0; bits < 4U * local.w1_bits; bits += 8) {
      *w1++ = (uint8_t)(fields >> bits);
    }
  }
#endif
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

#if ZQ_ARMV7M
#define EXCEEDS zq_mldsa_exceeds
#define ADD_EXCEEDS zq_mldsa_add_exceeds
#define SUBTRACT_EXCEEDS zq_mldsa_subtract_exceeds
#elif ZQ_NEON
#define EXCEEDS zq_neon_exceeds
#define ADD_EXCEEDS zq_neon_add_exceeds
#define SUBTRACT_EXCEEDS zq_neon_subtract_exceeds
#else
static int32_t exceeds(const int32_t *a, int32_t bound) {
  int32_t margins = 0;
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    margins |= (bound - 1 - a[i]) | (bound - 1 + a[i]);
  }
  return zq_negative_mask(margins);
}

static ZQ_INLINE int32_t sum_exceeds(int32_t *restrict a, int32_t bound, const int32_t *restrict b,
                                     int32_t sign) {
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    a[i] += sign * b[i];
  }
  return exceeds(a, bound);
}

#define EXCEEDS exceeds
#define ADD_EXCEEDS(a, bound, b) sum_exceeds(a, bound, b, 1)
#define SUBTRACT_EXCEEDS(a, bound, b) sum_exceeds(a, bound, b, -1)
#endif

bool zq_tuned_exceeds(const zq_poly *a, int32_t bound) {
  return zq_show_negative(EXCEEDS(a->at, bound));
}

bool zq_tuned_add_exceeds(zq_poly *a, const zq_poly *b, int32_t bound) {
  return zq_show_negative(ADD_EXCEEDS(a->at, bound, b->at));
}

bool zq_tuned_subtract_exceeds(zq_poly *a, const zq_poly *b, int32_t bound) {
  return zq_show_negative(SUBTRACT_EXCEEDS(a->at, bound, b->at));
}
