#include "mldsa/ring.h"
#include "accel/offload.h"

#include "common/build.h"
#include "common/multiply.h"
#include "common/try.h"
#include "mldsa/ntt_tables.h"

/* value / 2^32 mod q. |result| <= |value| / 2^32 + q / 2. */
static inline int32_t montgomery_reduce(int64_t value) {
  const int32_t multiple = (int32_t)((uint32_t)value * ZQ_MLDSA_Q_INVERSE);
  return (int32_t)((value - zq_signed_product(multiple, ZQ_MLDSA_Q)) >> 32);
}

static inline int32_t montgomery_multiply(int32_t a, int32_t b) {
  return montgomery_reduce(zq_signed_product(a, b));
}

/* Cooley-Tukey. The twiddles' factor of 2^32 cancels the reduction's. */
void zq_ring_forward(int32_t a[ZQ_MLDSA_N]) {
  const int32_t *twiddle = &zq_mldsa_twiddles[1];
  for (size_t half = ZQ_MLDSA_N / 2; half > 0; half /= 2) {
    for (size_t start = 0; start < ZQ_MLDSA_N; start += 2 * half) {
      const int32_t zeta = *twiddle++;
      for (size_t i = start; i < start + half; i++) {
        const int32_t turned = montgomery_multiply(zeta, a[i + half]);
        a[i + half] = a[i] - turned;
        a[i] += turned;
      }
    }
  }
}

/* Gentleman-Sande, times 2^32 to cancel the factor that products leave. In: |a| < q, so that eight
 * layers of unreduced sums stay under 256 q < 2^31. Out: [0, q). */
void zq_ring_inverse(int32_t a[ZQ_MLDSA_N]) {
  const int32_t *twiddle = &zq_mldsa_twiddles[ZQ_MLDSA_N - 1];
  for (size_t half = 1; half < ZQ_MLDSA_N; half *= 2) {
    for (size_t start = 0; start < ZQ_MLDSA_N; start += 2 * half) {
      const int32_t zeta = *twiddle--;
      for (size_t i = start; i < start + half; i++) {
        const int32_t difference = a[i + half] - a[i];
        a[i] += a[i + half];
        a[i + half] = montgomery_multiply(zeta, difference);
      }
    }
  }
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    a[i] = zq_ring_lift(montgomery_multiply(ZQ_MLDSA_INVERSE_SCALE, a[i]));
  }
}

/* Divided by 2^32. 8 * ZQ_RING_NTT_BOUND^2 < 2^31 q, so |out| < q. */
void zq_ring_dot(int32_t out[ZQ_MLDSA_N], const int32_t *a, const int32_t *b, size_t count) {
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    int64_t sum = 0;
    for (size_t j = 0; j < count; j++) {
      sum += zq_signed_product(a[j * ZQ_MLDSA_N + i], b[j * ZQ_MLDSA_N + i]);
    }
    out[i] = montgomery_reduce(sum);
  }
}

zqsig_status zq_ring_ntt(zqsig_accel *accel, zq_poly *polys, size_t count) {
  if (ZQ_OFFLOADS(accel, ZQSIG_OFFLOAD_NTT)) {
    return zq_offload_ntt(accel, (int32_t *)polys, count);
  }
  for (size_t i = 0; i < count; i++) {
    zq_ring_forward(polys[i].at);
  }
  return ZQSIG_OK;
}

zqsig_status zq_ring_product(zqsig_accel *accel, zq_poly *out, const zq_poly *a, const zq_poly *b,
                             size_t count) {
  if (ZQ_OFFLOADS(accel, ZQSIG_OFFLOAD_NTT)) {
    ZQ_TRY(zq_offload_dot(accel, out->at, (const int32_t *)a, (const int32_t *)b, count));
    return zq_offload_inverse_ntt(accel, out->at, 1);
  }
  zq_ring_dot(out->at, (const int32_t *)a, (const int32_t *)b, count);
  zq_ring_inverse(out->at);
  return ZQSIG_OK;
}
