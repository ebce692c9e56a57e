/* Each pass does two layers on four vectors. The pass over neighbouring coefficients loads them
 * transposed, so that each lane has twiddles of its own. */
#include "mldsa/backend.h"

#include "common/build.h"

#if ZQ_NEON
#include <arm_neon.h>

#include "mldsa/neon_ntt_tables.h"
#include "mldsa/params.h"

/* A constant b, and round(b 2^31 / q) for Barrett's reduction. */
typedef struct {
  int32x4_t value, quotient;
} factor;

/* The twiddle of the wider layer, and those of its two halves. */
typedef struct {
  factor whole, low, high;
} twiddles;

/* a b mod q. |result| <= q / 2 + q |a| / 2^32. */
static ZQ_INLINE int32x4_t multiply(int32x4_t a, factor b) {
  return vmlsq_s32(vmulq_s32(a, b.value), vqrdmulhq_s32(a, b.quotient), vdupq_n_s32(ZQ_MLDSA_Q));
}

static ZQ_INLINE factor one_factor(const int32_t *table, size_t index) {
  return (factor){vld1q_dup_s32(table + index), vld1q_dup_s32(table + ZQ_MLDSA_N + index)};
}

static ZQ_INLINE twiddles for_all_lanes(const int32_t *table, size_t index) {
  return (twiddles){one_factor(table, index), one_factor(table, 2 * index),
                    one_factor(table, 2 * index + 1)};
}

static ZQ_INLINE twiddles for_each_lane(const int32_t *table, size_t index) {
  const int32x4x2_t values = vld2q_s32(table + 2 * index);
  const int32x4x2_t quotients = vld2q_s32(table + ZQ_MLDSA_N + 2 * index);
  return (twiddles){{vld1q_s32(table + index), vld1q_s32(table + ZQ_MLDSA_N + index)},
                    {values.val[0], quotients.val[0]},
                    {values.val[1], quotients.val[1]}};
}

static ZQ_INLINE void cooley_tukey(int32x4_t *a, int32x4_t *b, factor twiddle) {
  const int32x4_t turned = multiply(*b, twiddle);
  *b = vsubq_s32(*a, turned);
  *a = vaddq_s32(*a, turned);
}

static ZQ_INLINE void gentleman_sande(int32x4_t *a, int32x4_t *b, factor twiddle) {
  const int32x4_t difference = vsubq_s32(*a, *b);
  *a = vaddq_s32(*a, *b);
  *b = multiply(difference, twiddle);
}

static ZQ_INLINE void forward_layers(int32x4_t v[4], twiddles t) {
  cooley_tukey(&v[0], &v[2], t.whole);
  cooley_tukey(&v[1], &v[3], t.whole);
  cooley_tukey(&v[0], &v[1], t.low);
  cooley_tukey(&v[2], &v[3], t.high);
}

static ZQ_INLINE void inverse_layers(int32x4_t v[4], twiddles t) {
  gentleman_sande(&v[0], &v[1], t.low);
  gentleman_sande(&v[2], &v[3], t.high);
  gentleman_sande(&v[0], &v[2], t.whole);
  gentleman_sande(&v[1], &v[3], t.whole);
}

typedef enum { FORWARD, INVERSE, INVERSE_AND_SCALE } pass_kind;

/* `blocks` blocks of four runs of `stride` coefficients. */
static ZQ_INLINE void wide_pass(int32_t *a, size_t blocks, size_t stride, pass_kind kind) {
  const int32_t *const table = kind == FORWARD ? zq_neon_twiddles : zq_neon_inverse_twiddles;
  for (size_t block = 0; block < blocks; block++, a += 4 * stride) {
    const twiddles t = for_all_lanes(table, blocks + block);
    for (int32_t *at = a; at < a + stride; at += 4) {
      int32x4_t v[4] = {vld1q_s32(at), vld1q_s32(at + stride), vld1q_s32(at + 2 * stride),
                        vld1q_s32(at + 3 * stride)};
      if (kind == FORWARD) {
        forward_layers(v, t);
      } else {
        inverse_layers(v, t);
      }
      ZQ_UNROLLED
      for (size_t i = 0; i < 4; i++) {
        if (kind == INVERSE_AND_SCALE) {
          /* As unsigned numbers, the smaller of r and r + q is the one in [0, q). */
          const uint32x4_t r = vreinterpretq_u32_s32(multiply(v[i], one_factor(table, 0)));
          v[i] = vreinterpretq_s32_u32(vminq_u32(r, vaddq_u32(r, vdupq_n_u32(ZQ_MLDSA_Q))));
        }
        vst1q_s32(at + i * stride, v[i]);
      }
    }
  }
}

void zq_neon_ntt(int32_t a[256]) {
  wide_pass(a, 1, 64, FORWARD);
  wide_pass(a, 4, 16, FORWARD);
  wide_pass(a, 16, 4, FORWARD);
  for (size_t block = 0; block < 64; block += 4, a += 16) {
    int32x4x4_t v = vld4q_s32(a);
    forward_layers(v.val, for_each_lane(zq_neon_twiddles, 64 + block));
    vst4q_s32(a, v);
  }
}

void zq_neon_inverse_ntt(int32_t a[256]) {
  for (size_t block = 0; block < 64; block += 4) {
    int32x4x4_t v = vld4q_s32(a + 4 * block);
    inverse_layers(v.val, for_each_lane(zq_neon_inverse_twiddles, 64 + block));
    vst4q_s32(a + 4 * block, v);
  }
  wide_pass(a, 16, 4, INVERSE);
  wide_pass(a, 4, 16, INVERSE);
  wide_pass(a, 1, 64, INVERSE_AND_SCALE);
}

static ZQ_INLINE int32x2_t montgomery_reduce(int64x2_t sum) {
  const int32x2_t multiple = vmul_s32(vmovn_s64(sum), vdup_n_s32(ZQ_NEON_Q_INVERSE));
  return vshrn_n_s64(vmlsl_s32(sum, multiple, vdup_n_s32(ZQ_MLDSA_Q)), 32);
}

void zq_neon_dot(int32_t out[256], const int32_t *a, const int32_t *b, size_t count) {
  enum { VECTORS = 4 };
  for (size_t first = 0; first < ZQ_MLDSA_N; first += 4 * VECTORS) {
    int64x2_t sums[VECTORS][2];
    ZQ_UNROLLED
    for (size_t i = 0; i < VECTORS; i++) {
      sums[i][0] = sums[i][1] = vdupq_n_s64(0);
    }
    for (size_t at = first; at < count * ZQ_MLDSA_N; at += ZQ_MLDSA_N) {
      ZQ_UNROLLED
      for (size_t i = 0; i < VECTORS; i++) {
        const int32x4_t x = vld1q_s32(a + at + 4 * i);
        const int32x4_t y = vld1q_s32(b + at + 4 * i);
        sums[i][0] = vmlal_s32(sums[i][0], vget_low_s32(x), vget_low_s32(y));
        sums[i][1] = vmlal_s32(sums[i][1], vget_high_s32(x), vget_high_s32(y));
      }
    }
    ZQ_UNROLLED
    for (size_t i = 0; i < VECTORS; i++) {
      vst1q_s32(out + first + 4 * i,
                vcombine_s32(montgomery_reduce(sums[i][0]), montgomery_reduce(sums[i][1])));
    }
  }
}
#endif
