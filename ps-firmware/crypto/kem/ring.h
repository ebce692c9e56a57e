/* Arithmetic on 16-bit coefficients mod q = 3329 or 12289, in constant time.
 *
 * Products are Plantard's, which need only 32-bit multiplies. The *factor* of w is b / q mod 2^32,
 * where b = -w 2^32 mod q, centred. A count is a multiple of 4. */
#ifndef ZQ_KEM_RING_H
#define ZQ_KEM_RING_H

#include <stddef.h>
#include <stdint.h>

#include "common/secret.h"

typedef struct {
  int32_t q;
  uint32_t q_inverse; /* mod 2^32: the factor of -1 / 2^32 */
  uint32_t unscale;   /* the factor of -2^32, which undoes that one */
  uint32_t one;       /* the factor of 1, which is also 2^32 / q, rounded */
  int32_t excess;     /* one - 2^32 / q, in units of 2^-16 */
} zq_kem_ring;

extern const zq_kem_ring zq_kem_ring_3329;
extern const zq_kem_ring zq_kem_ring_12289;

/* a w mod q, centred, from the factor of w. It needs |a b| < 2^17 q, so any |a| < 2^18 will do. */
static inline int32_t zq_kem_times(int32_t a, uint32_t factor, int32_t q) {
  return (((int32_t)((uint32_t)a * factor) >> 16) + 3) * q >> 16;
}

/* The same in [0, q). */
static inline int16_t zq_kem_lifted(int32_t a, uint32_t factor, int32_t q) {
  const int32_t centred = zq_kem_times(a, factor, q);
  return (int16_t)(centred + (zq_negative_mask(centred) & q));
}

/* Multiplies by a factor; with `one` it only reduces. In: any. Out: [0, q). */
void zq_kem_scale(const zq_kem_ring *ring, int16_t *poly, size_t count, uint32_t factor);

/* a += b, with no reduction. */
void zq_kem_add(int16_t *a, const int16_t *b, size_t count);

/* x becomes 2^bits x / q, rounded, mod 2^bits. In: any. `bits` is 1 to 11. */
void zq_kem_compress(const zq_kem_ring *ring, int16_t *poly, size_t count, unsigned bits);

/* y becomes q y / 2^bits, rounded. In: [0, 2^bits). Out: [0, q). */
void zq_kem_decompress(const zq_kem_ring *ring, int16_t *poly, size_t count, unsigned bits);

/* The transform mod x^n + 1 in plain C, down to residues of `least` (1 or 2) coefficients, in
 * bit-reversed order. Twiddle i is the b of root^bitreverse(i). In: any. Out: (-q, q). */
void zq_kem_forward(const zq_kem_ring *ring, int16_t *poly, size_t n, const int16_t *twiddles,
                    size_t least);

/* Its inverse, times n / least. In: any. Out: centred. */
void zq_kem_backward(const zq_kem_ring *ring, int16_t *poly, size_t n, const int16_t *twiddles,
                     size_t least);

#endif
