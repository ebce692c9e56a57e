/* A lane holds 2.66 q, and a product is below q, so sums are reduced about once in two layers.
 * Three passes do two layers each on whole vectors, one does a layer on half vectors, and one loads
 * the neighbouring coefficients transposed, so that each lane has twiddles of its own. */
#include "common/neon_ntt12289.h"

#include "common/build.h"

#if ZQ_NEON
#include <arm_neon.h>

#include "common/neon_ntt12289_tables.h"

enum { N = 512, Q = 12289 };

typedef enum { FORWARD, INVERSE, INVERSE_AND_SCALE } pass_kind;

/* A constant b, and round(b 2^15 / q) for Barrett's reduction. */
typedef struct {
  int16x8_t value, quotient;
} factor;

/* The twiddle of the wider layer, and those of its two halves. */
typedef struct {
  factor whole, low, high;
} twiddles;

/* a b mod q. |result| <= q / 2 + q |a| / 2^16. */
static ZQ_INLINE int16x8_t multiply(int16x8_t a, factor b) {
  return vmlsq_s16(vmulq_s16(a, b.value), vqrdmulhq_s16(a, b.quotient), vdupq_n_s16(Q));
}

/* |result| < 0.51 q. */
static ZQ_INLINE int16x8_t reduce(int16x8_t a) {
  const int16x8_t quotient = vrshrq_n_s16(vqdmulhq_s16(a, vdupq_n_s16((1 << 28) / Q)), 13);
  return vmlsq_s16(a, quotient, vdupq_n_s16(Q));
}

/* From (-q, q) to [0, q): as unsigned numbers, the smaller of a and a + q. */
static ZQ_INLINE int16x8_t lift(int16x8_t a) {
  const uint16x8_t r = vreinterpretq_u16_s16(a);
  return vreinterpretq_s16_u16(vminq_u16(r, vaddq_u16(r, vdupq_n_u16(Q))));
}

static ZQ_INLINE const int16_t *table_of(pass_kind kind) {
  return kind == FORWARD ? zq_neon12289_twiddles : zq_neon12289_inverse_twiddles;
}

static ZQ_INLINE factor one_factor(const int16_t *table, size_t index) {
  return (factor){vld1q_dup_s16(table + index), vld1q_dup_s16(table + N + index)};
}

static ZQ_INLINE void cooley_tukey(int16x8_t *a, int16x8_t *b, factor twiddle) {
  const int16x8_t turned = multiply(*b, twiddle);
  *b = vsubq_s16(*a, turned);
  *a = vaddq_s16(*a, turned);
}

static ZQ_INLINE void gentleman_sande(int16x8_t *a, int16x8_t *b, factor twiddle) {
  const int16x8_t difference = vsubq_s16(*a, *b);
  *a = vaddq_s16(*a, *b);
  *b = multiply(difference, twiddle);
}

/* Forwards, from any to below 2.3 q. Backwards, from at most 1.02 q to the same. */
static ZQ_INLINE void two_layers(int16x8_t v[4], twiddles t, pass_kind kind) {
  if (kind == FORWARD) {
    v[0] = reduce(v[0]);
    v[1] = reduce(v[1]);
    cooley_tukey(&v[0], &v[2], t.whole);
    cooley_tukey(&v[1], &v[3], t.whole);
    cooley_tukey(&v[0], &v[1], t.low);
    cooley_tukey(&v[2], &v[3], t.high);
  } else {
    gentleman_sande(&v[0], &v[1], t.low);
    gentleman_sande(&v[2], &v[3], t.high);
    v[0] = reduce(v[0]);
    v[2] = reduce(v[2]);
    gentleman_sande(&v[0], &v[2], t.whole);
    gentleman_sande(&v[1], &v[3], t.whole);
    v[1] = reduce(v[1]);
  }
}

/* `blocks` blocks of four runs of `stride` coefficients. */
static ZQ_INLINE void wide_pass(int16_t *a, size_t blocks, size_t stride, pass_kind kind) {
  const int16_t *const table = table_of(kind);
  for (size_t index = blocks; index < 2 * blocks; index++, a += 4 * stride) {
    const twiddles t = {one_factor(table, index), one_factor(table, 2 * index),
                        one_factor(table, 2 * index + 1)};
    for (int16_t *at = a; at < a + stride; at += 8) {
      int16x8_t v[4] = {vld1q_s16(at), vld1q_s16(at + stride), vld1q_s16(at + 2 * stride),
                        vld1q_s16(at + 3 * stride)};
      two_layers(v, t, kind);
      ZQ_UNROLLED
      for (size_t i = 0; i < 4; i++) {
        vst1q_s16(at + i * stride,
                  kind == INVERSE_AND_SCALE ? lift(multiply(v[i], one_factor(table, 0))) : v[i]);
      }
    }
  }
}

static ZQ_INLINE void half_pass(int16_t *a, pass_kind kind) {
  const int16_t *twiddle = table_of(kind) + N / 8;
  for (const int16_t *const end = a + N; a < end; a += 16, twiddle += 2) {
    const factor t = {vcombine_s16(vld1_dup_s16(twiddle), vld1_dup_s16(twiddle + 1)),
                      vcombine_s16(vld1_dup_s16(twiddle + N), vld1_dup_s16(twiddle + N + 1))};
    int16x8_t low = vcombine_s16(vld1_s16(a), vld1_s16(a + 8));
    int16x8_t high = vcombine_s16(vld1_s16(a + 4), vld1_s16(a + 12));
    if (kind == FORWARD) {
      low = reduce(low);
      cooley_tukey(&low, &high, t);
    } else {
      gentleman_sande(&low, &high, t);
      low = reduce(low);
    }
    vst1_s16(a, vget_low_s16(low));
    vst1_s16(a + 4, vget_low_s16(high));
    vst1_s16(a + 8, vget_high_s16(low));
    vst1_s16(a + 12, vget_high_s16(high));
  }
}

static ZQ_INLINE void narrow_pass(int16_t *a, pass_kind kind) {
  const int16_t *const table = table_of(kind);
  for (size_t index = N / 4; index < N / 2; index += 8, a += 32) {
    const int16x8x2_t values = vld2q_s16(table + 2 * index);
    const int16x8x2_t quotients = vld2q_s16(table + N + 2 * index);
    const twiddles t = {{vld1q_s16(table + index), vld1q_s16(table + N + index)},
                        {values.val[0], quotients.val[0]},
                        {values.val[1], quotients.val[1]}};
    int16x8x4_t v = vld4q_s16(a);
    two_layers(v.val, t, kind);
    ZQ_UNROLLED
    for (size_t i = 0; i < 4; i++) {
      v.val[i] = kind == FORWARD ? reduce(v.val[i]) : v.val[i];
    }
    vst4q_s16(a, v);
  }
}

void zq_neon12289_forward(int16_t a[512]) {
  wide_pass(a, 1, 128, FORWARD);
  wide_pass(a, 4, 32, FORWARD);
  wide_pass(a, 16, 8, FORWARD);
  half_pass(a, FORWARD);
  narrow_pass(a, FORWARD);
}

void zq_neon12289_inverse(int16_t a[512]) {
  narrow_pass(a, INVERSE);
  half_pass(a, INVERSE);
  wide_pass(a, 16, 8, INVERSE);
  wide_pass(a, 4, 32, INVERSE);
  wide_pass(a, 1, 128, INVERSE_AND_SCALE);
}

/* Montgomery's product, and then one by 2^16, which the forward table starts with. */
void zq_neon12289_multiply(int16_t *a, const int16_t *b, size_t length) {
  const factor scale = one_factor(zq_neon12289_twiddles, 0);
  for (size_t i = 0; i < length; i += 8) {
    const int16x8_t x = vld1q_s16(a + i);
    const int16x8_t y = vld1q_s16(b + i);
    const int16x8_t multiple = vmulq_s16(vmulq_s16(x, y), vdupq_n_s16(ZQ_NEON12289_Q_INVERSE));
    const int16x8_t r = vhsubq_s16(vqdmulhq_s16(x, y), vqdmulhq_s16(multiple, vdupq_n_s16(Q)));
    vst1q_s16(a + i, lift(multiply(r, scale)));
  }
}
#endif
