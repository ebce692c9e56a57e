/* Products in Z_q[x] / (x^n + 1), for q = 12289 and public operands. */
#ifndef ZQ_FALCON_RING_H
#define ZQ_FALCON_RING_H

#include <stdint.h>

enum { ZQ_FALCON_Q = 12289 };

/* a = a b, and b is overwritten. In: |coefficients| < q, aligned to 4 bytes. Out: [0, q). */
void zq_falcon_product_512(int16_t a[512], int16_t b[512]);
void zq_falcon_product_1024(int16_t a[1024], int16_t b[1024]);

#endif
