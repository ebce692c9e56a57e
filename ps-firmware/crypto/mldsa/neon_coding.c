#include "mldsa/backend.h"

#include "common/build.h"

#if ZQ_NEON
#include <arm_neon.h>

#include "mldsa/tuned.h"

enum { BATCH = 32, BATCH_BYTES = 3 * BATCH };

/* Widens a batch of candidates. False if any may be q or more, as one batch in 32 has. */
static ZQ_INLINE bool widen_batch(int32_t *out, const uint8_t *in) {
  uint8x16_t doubtful = vdupq_n_u8(0);
  ZQ_UNROLLED
  for (size_t i = 0; i < BATCH; i += 16) {
    const uint8x16x3_t bytes = vld3q_u8(in + 3 * i);
    const uint8x16_t top = vandq_u8(bytes.val[2], vdupq_n_u8(0x7F));
    vst4q_u8((uint8_t *)(out + i),
             ((uint8x16x4_t){{bytes.val[0], bytes.val[1], top, vdupq_n_u8(0)}}));
    doubtful =
        vorrq_u8(doubtful, vandq_u8(vceqq_u8(top, vdupq_n_u8(ZQ_MLDSA_Q >> 16)),
                                    vcgeq_u8(bytes.val[1], vdupq_n_u8(ZQ_MLDSA_Q >> 8 & 0xFF))));
  }
  return vget_lane_u64(vreinterpret_u64_u8(vorr_u8(vget_low_u8(doubtful), vget_high_u8(doubtful))),
                       0) == 0;
}

size_t zq_neon_keep_uniform(int32_t *out, size_t room, const uint8_t *in, size_t bytes) {
  const uint8_t *const end = in + bytes;
  size_t kept = 0;
  while (in < end && kept < room) {
    const bool whole = end - in >= BATCH_BYTES;
    if (whole && room - kept >= BATCH && widen_batch(out + kept, in)) {
      kept += BATCH;
      in += BATCH_BYTES;
      continue;
    }
    for (const uint8_t *const stop = whole ? in + BATCH_BYTES : end; in < stop && kept < room;
         in += 3) {
      out[kept] = zq_uniform_candidate(in);
      kept += out[kept] < ZQ_MLDSA_Q;
    }
  }
  return kept;
}

/* zq_decompose on four coefficients. Stores the low bits, and returns the high. */
static ZQ_INLINE uint16x4_t decompose(uint32_t *w, uint32_t gamma2, uint32_t reciprocal,
                                      uint32_t values) {
  const uint32x4_t r = vld1q_u32(w);
  const uint32x4_t scaled = vshrq_n_u32(vaddq_u32(r, vdupq_n_u32(gamma2 - 1)), 9);
  const uint32x4_t high = vshrq_n_u32(vmulq_u32(scaled, vdupq_n_u32(reciprocal)), 26);
  const uint32x4_t wraps = vceqq_u32(high, vdupq_n_u32(values));
  vst1q_u32(w, vaddq_u32(vmlsq_u32(r, high, vdupq_n_u32(2 * gamma2)), wraps));
  return vmovn_u32(vbicq_u32(high, wraps));
}

void zq_neon_decompose(const zq_mldsa_params *params, uint8_t *w1, int32_t w[256]) {
  const uint32_t gamma2 = (uint32_t)params->gamma2;
  const uint32_t reciprocal = params->w1_reciprocal;
  const uint32_t values = params->w1_values;
  uint8_t high[ZQ_MLDSA_N];
  for (size_t i = 0; i < ZQ_MLDSA_N; i += 8) {
    const uint16x4_t first = decompose((uint32_t *)w + i, gamma2, reciprocal, values);
    const uint16x4_t second = decompose((uint32_t *)w + i + 4, gamma2, reciprocal, values);
    vst1_u8(high + i, vmovn_u16(vcombine_u16(first, second)));
  }
  for (size_t i = 0; i < ZQ_MLDSA_N; i += 32) {
    const uint8x8x4_t h = vld4_u8(high + i);
    if (values == 44) {
      vst3_u8(w1 + i / 4 * 3, ((uint8x8x3_t){{vsli_n_u8(h.val[0], h.val[1], 6),
                                              vsli_n_u8(vshr_n_u8(h.val[1], 2), h.val[2], 4),
                                              vsli_n_u8(vshr_n_u8(h.val[2], 4), h.val[3], 2)}}));
    } else {
      vst2_u8(
          w1 + i / 2,
          ((uint8x8x2_t){{vsli_n_u8(h.val[0], h.val[1], 4), vsli_n_u8(h.val[2], h.val[3], 4)}}));
    }
  }
}

/* With a sign of 0, `out` and `b` are not used. */
static ZQ_INLINE int32_t sum_exceeds(int32_t *out, const int32_t *a, int32_t bound,
                                     const int32_t *b, int sign) {
  int32x4_t largest = vdupq_n_s32(0);
  for (size_t first = 0; first < ZQ_MLDSA_N; first += 16) {
    ZQ_UNROLLED
    for (size_t i = 0; i < 16; i += 4) {
      int32x4_t value = vld1q_s32(a + first + i);
      if (sign != 0) {
        const int32x4_t other = vld1q_s32(b + first + i);
        value = sign > 0 ? vaddq_s32(value, other) : vsubq_s32(value, other);
        vst1q_s32(out + first + i, value);
      }
      largest = vmaxq_s32(largest, vqabsq_s32(value));
    }
  }
  const int32x2_t pair = vmax_s32(vget_low_s32(largest), vget_high_s32(largest));
  return zq_negative_mask(bound - 1 - vget_lane_s32(vpmax_s32(pair, pair), 0));
}

int32_t zq_neon_exceeds(const int32_t a[256], int32_t bound) {
  return sum_exceeds(NULL, a, bound, NULL, 0);
}

int32_t zq_neon_add_exceeds(int32_t a[256], int32_t bound, const int32_t b[256]) {
  return sum_exceeds(a, a, bound, b, 1);
}

int32_t zq_neon_subtract_exceeds(int32_t a[256], int32_t bound, const int32_t b[256]) {
  return sum_exceeds(a, a, bound, b, -1);
}

/* The scratch holds -s, s and -s, so that each term of c is a place to start reading. */
/* s = c s, which must fit 16 bits. */
static ZQ_OWN_FRAME void times_short(int32_t s[256], const zq_sparse_challenge *c,
                                     int16_t scratch[768]) {
  enum { VECTORS = 8 };
  for (size_t i = 0; i < ZQ_MLDSA_N; i += 8) {
    const int16x8_t v = vcombine_s16(vmovn_s32(vld1q_s32(s + i)), vmovn_s32(vld1q_s32(s + i + 4)));
    vst1q_s16(scratch + i, vnegq_s16(v));
    vst1q_s16(scratch + ZQ_MLDSA_N + i, v);
    vst1q_s16(scratch + 2 * ZQ_MLDSA_N + i, vnegq_s16(v));
  }
  for (size_t first = 0; first < ZQ_MLDSA_N; first += 8 * VECTORS) {
    int16x8_t sums[VECTORS];
    ZQ_UNROLLED
    for (size_t i = 0; i < VECTORS; i++) {
      sums[i] = vdupq_n_s16(0);
    }
    for (size_t term = 0; term < c->count; term++) {
      const size_t unshifted = term < c->negatives ? 2 * ZQ_MLDSA_N : ZQ_MLDSA_N;
      const int16_t *from = scratch + unshifted + first - c->places[term];
      ZQ_UNROLLED
      for (size_t i = 0; i < VECTORS; i++) {
        sums[i] = vaddq_s16(sums[i], vld1q_s16(from));
        from += 8;
        __asm__("" : "+r"(from)); /* or the compiler spends an addition on each address */
      }
    }
    ZQ_UNROLLED
    for (size_t i = 0; i < VECTORS; i++) {
      vst1q_s32(s + first + 8 * i, vmovl_s16(vget_low_s16(sums[i])));
      vst1q_s32(s + first + 8 * i + 4, vmovl_s16(vget_high_s16(sums[i])));
    }
  }
}

void zq_neon_sparse_product(const zq_mldsa_params *params, zq_poly *out,
                            const zq_sparse_challenge *c, const uint8_t *packed,
                            zq_poly scratch[2]) {
  zq_tuned_unpack_secret(params, out, packed);
  times_short(out->at, c, (int16_t *)scratch);
}

#endif
