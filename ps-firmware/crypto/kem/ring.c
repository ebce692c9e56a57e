#include "kem/ring.h"

#include "common/build.h"
#include "kem/ring_tables.h"

enum { STEP = 4 }; /* coefficients in one turn of a loop */

const zq_kem_ring zq_kem_ring_3329 = ZQ_KEM_RING_3329;
const zq_kem_ring zq_kem_ring_12289 = ZQ_KEM_RING_12289;

void zq_kem_scale(const zq_kem_ring *ring, int16_t *poly, size_t count, uint32_t factor) {
  for (const int16_t *end = poly + count; poly != end; poly += STEP) {
    ZQ_UNROLLED
    for (size_t i = 0; i < STEP; i++) {
      poly[i] = zq_kem_lifted(poly[i], factor, ring->q);
    }
  }
}

void zq_kem_add(int16_t *a, const int16_t *b, size_t count) {
  for (const int16_t *end = a + count; a != end; a += STEP, b += STEP) {
    ZQ_UNROLLED
    for (size_t i = 0; i < STEP; i++) {
      a[i] = (int16_t)(a[i] + b[i]);
    }
  }
}

/* `fraction` is x / q mod 1 in units of 2^-32, to within 2. None lies within 300 of a tie. */
void zq_kem_compress(const zq_kem_ring *ring, int16_t *poly, size_t count, unsigned bits) {
  const uint32_t half = 1U << (31 - bits);
  for (const int16_t *end = poly + count; poly != end; poly += STEP) {
    ZQ_UNROLLED
    for (size_t i = 0; i < STEP; i++) {
      const int32_t x = poly[i];
      const uint32_t fraction = (uint32_t)x * ring->one - (uint32_t)(x * ring->excess >> 16);
      poly[i] = (int16_t)((fraction + half) >> (32 - bits));
    }
  }
}

void zq_kem_decompress(const zq_kem_ring *ring, int16_t *poly, size_t count, unsigned bits) {
  const int32_t step = ring->q << (16 - bits);
  for (const int16_t *end = poly + count; poly != end; poly += STEP) {
    ZQ_UNROLLED
    for (size_t i = 0; i < STEP; i++) {
      poly[i] = (int16_t)((poly[i] * step + (1 << 15)) >> 16);
    }
  }
}

void zq_kem_forward(const zq_kem_ring *ring, int16_t *poly, size_t n, const int16_t *twiddles,
                    size_t least) {
  for (size_t half = n / 2; half >= least; half /= 2) {
    for (int16_t *low = poly; low != poly + n; low += 2 * half) {
      const uint32_t factor = (uint32_t) * ++twiddles * ring->q_inverse;
      for (int16_t *at = low; at != low + half; at++) {
        const int32_t kept = zq_kem_times(at[0], ring->one, ring->q);
        const int32_t turned = zq_kem_times(at[half], factor, ring->q);
        at[0] = (int16_t)(kept + turned);
        at[half] = (int16_t)(kept - turned);
      }
    }
  }
}

/* The inverse of a twiddle is minus its mirror image in the layer. */
void zq_kem_backward(const zq_kem_ring *ring, int16_t *poly, size_t n, const int16_t *twiddles,
                     size_t least) {
  twiddles += least == 1 ? n : n / 2;
  for (size_t half = least; half < n; half *= 2) {
    for (int16_t *low = poly; low != poly + n; low += 2 * half) {
      const uint32_t factor = (uint32_t) * --twiddles * ring->q_inverse;
      for (int16_t *at = low; at != low + half; at++) {
        const int32_t difference = at[half] - at[0];
        at[0] = (int16_t)zq_kem_times(at[0] + at[half], ring->one, ring->q);
        at[half] = (int16_t)zq_kem_times(difference, factor, ring->q);
      }
    }
  }
}
