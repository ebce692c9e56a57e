#include "bliss/backend.h"

#include "bliss/params.h"
#include "common/build.h"
#include "common/bytes.h"

#if ZQ_NEON
#include <arm_neon.h>

#include "bliss/packing_tables.h"

enum { SAMPLES = 4 }; /* at a time, each with its two draws in one vector */

/* Eight bytes from the same place in both draws of a sample. */
static ZQ_INLINE uint64x2_t load_pair(const uint8_t *at) {
  return vreinterpretq_u64_u8(vcombine_u8(vld1_u8(at), vld1_u8(at + ZQ_GAUSS_DRAW_BYTES)));
}

/* Both r and the entries are below 2^63, so the sign of a difference tells which is larger. */
static ZQ_INLINE void count_above(uint64x2_t above[SAMPLES], const uint64x2_t r[SAMPLES],
                                  const uint64_t *entry, const uint64_t *end) {
  for (; entry < end; entry++) {
    const uint64x2_t both = vld1q_dup_u64(entry);
    ZQ_UNROLLED
    for (size_t i = 0; i < SAMPLES; i++) {
      above[i] = vsraq_n_u64(above[i], vsubq_u64(r[i], both), 63);
    }
  }
}

static ZQ_INLINE uint64x2_t sign_mask(uint64x2_t value) {
  return vreinterpretq_u64_s64(vshrq_n_s64(vreinterpretq_s64_u64(value), 63));
}

void zq_gauss_samples_neon(const zq_gauss_table *table, int16_t *samples, const uint8_t *random,
                           size_t count) {
  const uint64x2_t zero = vdupq_n_u64(0);
  const uint64x2_t low_63 = vdupq_n_u64(UINT64_MAX >> 1);
  const int32x2_t weights = vset_lane_s32(table->multiplier, vdup_n_s32(1), 1);
  for (size_t done = 0; done < count; done += SAMPLES, random += SAMPLES * ZQ_GAUSS_SAMPLE_BYTES) {
    uint64x2_t r[SAMPLES];
    uint64x2_t above[SAMPLES];
    ZQ_UNROLLED
    for (size_t i = 0; i < SAMPLES; i++) {
      above[i] = zero;
      r[i] = vandq_u64(load_pair(random + i * ZQ_GAUSS_SAMPLE_BYTES + 2), low_63);
    }
    count_above(above, r, table->entries, table->entries + table->large);
    ZQ_UNROLLED
    for (size_t i = 0; i < SAMPLES; i++) {
      /* r itself if it fits 63 bits. Otherwise all ones, which no small entry exceeds. */
      const uint64x2_t overflow = sign_mask(vsubq_u64(zero, vshrq_n_u64(r[i], 47)));
      r[i] = vandq_u64(vorrq_u64(load_pair(random + i * ZQ_GAUSS_SAMPLE_BYTES), overflow), low_63);
    }
    count_above(above, r, table->entries + table->large, table->entries + table->count);
    ZQ_UNROLLED
    for (size_t i = 0; i < SAMPLES; i++) {
      const uint64x2_t sign = sign_mask(load_pair(random + i * ZQ_GAUSS_SAMPLE_BYTES + 2));
      const uint32x2_t draws = vmovn_u64(vsubq_u64(veorq_u64(above[i], sign), sign));
      const int32x2_t terms = vmul_s32(vreinterpret_s32_u32(draws), weights);
      vst1_lane_s16(samples + done + i, vreinterpret_s16_s32(vpadd_s32(terms, terms)), 0);
    }
  }
}

int32_t zq_bliss_dot_neon(const int16_t *a, const int16_t *b, size_t count) {
  int32x4_t sums = vdupq_n_s32(0);
  for (; count >= 8; count -= 8, a += 8, b += 8) {
    const int16x8_t x = vld1q_s16(a);
    const int16x8_t y = vld1q_s16(b);
    sums = vmlal_s16(sums, vget_low_s16(x), vget_low_s16(y));
    sums = vmlal_s16(sums, vget_high_s16(x), vget_high_s16(y));
  }
  const int32x2_t pair = vadd_s32(vget_low_s32(sums), vget_high_s32(sums));
  int32_t sum = vget_lane_s32(vpadd_s32(pair, pair), 0);
  for (size_t i = 0; i < count; i++) {
    sum += a[i] * b[i];
  }
  return sum;
}

void zq_bliss_add_signed_neon(int16_t *v, const int16_t *s, size_t count, int32_t sign) {
  const int16x8_t signs = vdupq_n_s16((int16_t)sign);
  for (; count >= 8; count -= 8, v += 8, s += 8) {
    vst1q_s16(v, vmlaq_s16(vld1q_s16(v), vld1q_s16(s), signs));
  }
  for (size_t i = 0; i < count; i++) {
    v[i] = (int16_t)(v[i] + sign * s[i]);
  }
}

/* Four big-endian words, from `first` and 64, 32 and 96 groups later: the bit-reversed order. */
static ZQ_INLINE uint32x4_t gather(const uint8_t *first) {
  enum { GROUP_BYTES = 7 };
  uint32x4_t words = vdupq_n_u32(zq_load32(first));
  words = vsetq_lane_u32(zq_load32(first + 64 * GROUP_BYTES), words, 1);
  words = vsetq_lane_u32(zq_load32(first + 32 * GROUP_BYTES), words, 2);
  words = vsetq_lane_u32(zq_load32(first + 96 * GROUP_BYTES), words, 3);
  return vreinterpretq_u32_u8(vrev32q_u8(vreinterpretq_u8_u32(words)));
}

bool zq_bliss_unpack_public_neon(int16_t *a, const uint8_t *packed) {
  enum { QUARTER = ZQ_BLISS_N / 4 };
  const uint16x4_t field = vdup_n_u16(0x3FFF);
  uint16x4_t largest = vdup_n_u16(0);
  for (size_t i = 0; i < QUARTER; i += 4) {
    const uint8_t *const group = packed + 7 * zq_bliss_reversed[i];
    const uint32x4_t front = gather(group);
    const uint32x4_t back = gather(group + 3);
    const uint16x4_t quarters[4] = {vshr_n_u16(vshrn_n_u32(front, 16), 2), vshrn_n_u32(back, 14),
                                    vshrn_n_u32(front, 4), vmovn_u32(back)};
    ZQ_UNROLLED
    for (size_t quarter = 0; quarter < 4; quarter++) {
      const uint16x4_t values = vand_u16(quarters[quarter], field);
      largest = vmax_u16(largest, values);
      vst1_s16(a + quarter * QUARTER + i, vreinterpret_s16_u16(values));
    }
  }
  return vget_lane_u64(vreinterpret_u64_u16(vcge_u16(largest, vdup_n_u16(ZQ_BLISS_Q))), 0) == 0;
}
#endif
