#include "stream/falcon_ring.h"

#include <stddef.h>

#include "stream/backend.h"

#if ZQ_FALCON_IN_ASSEMBLY

void zq_falcon_product_512(int16_t a[512], int16_t b[512]) {
  zq_ntt12289_forward_512(a);
  zq_ntt12289_forward_512(b);
  zq_ntt12289_multiply(a, b, 512);
  zq_ntt12289_inverse_512(a);
}

void zq_falcon_product_1024(int16_t a[1024], int16_t b[1024]) {
  zq_ntt12289_forward_1024(a);
  zq_ntt12289_forward_1024(b);
  zq_ntt12289_multiply(a, b, 1024);
  zq_ntt12289_inverse_1024(a);
}

#else

#include "stream/falcon_tables.h"

/* To [0, q), from any value. */
static int16_t reduce(int32_t value) {
  const int32_t remainder = value % ZQ_FALCON_Q;
  return (int16_t)(remainder < 0 ? remainder + ZQ_FALCON_Q : remainder);
}

static void forward(int16_t *a, size_t n) {
  for (size_t half = n / 2, root = 1; half > 0; half /= 2) {
    for (size_t first = 0; first < n; first += 2 * half, root++) {
      for (size_t i = first; i < first + half; i++) {
        const int32_t turned = a[i + half] * zq_falcon_roots[root];
        a[i + half] = reduce(a[i] - turned);
        a[i] = reduce(a[i] + turned);
      }
    }
  }
}

static void inverse(int16_t *a, size_t n) {
  for (size_t half = 1, root = n - 1; half < n; half *= 2) {
    for (size_t first = 0; first < n; first += 2 * half, root--) {
      for (size_t i = first; i < first + half; i++) {
        const int32_t difference = a[i + half] - a[i];
        a[i] = reduce(a[i] + a[i + half]);
        a[i + half] = reduce(difference * zq_falcon_roots[root]);
      }
    }
  }
  const int32_t one_over_n = ZQ_FALCON_Q - (int32_t)((ZQ_FALCON_Q - 1) / n);
  for (size_t i = 0; i < n; i++) {
    a[i] = reduce(a[i] * one_over_n);
  }
}

static void product(int16_t *a, int16_t *b, size_t n) {
  forward(a, n);
  forward(b, n);
  for (size_t i = 0; i < n; i++) {
    a[i] = reduce(a[i] * b[i]);
  }
  inverse(a, n);
}

void zq_falcon_product_512(int16_t a[512], int16_t b[512]) {
#if ZQ_FALCON_512_IN_NEON
  zq_neon12289_forward(a);
  zq_neon12289_forward(b);
  zq_neon12289_multiply(a, b, 512);
  zq_neon12289_inverse(a);
#else
  product(a, b, 512);
#endif
}

void zq_falcon_product_1024(int16_t a[1024], int16_t b[1024]) {
  product(a, b, 1024);
}

#endif
