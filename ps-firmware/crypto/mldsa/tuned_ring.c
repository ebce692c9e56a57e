#include "accel/offload.h"
#include "common/try.h"
#include "mldsa/backend.h"
#include "mldsa/tuned.h"

zqsig_status zq_tuned_ntt(zqsig_accel *accel, zq_poly *polys, size_t count, zq_secrecy secrecy) {
  if (ZQ_OFFLOADS(accel, ZQSIG_OFFLOAD_NTT)) {
    return zq_offload_ntt(accel, (int32_t *)polys, count);
  }
  for (size_t i = 0; i < count; i++) {
    ZQ_MLDSA_BACKEND_FOR(secrecy == ZQ_PUBLIC, ntt)(polys[i].at);
  }
  return ZQSIG_OK;
}

void zq_tuned_dot(zq_poly *out, const zq_poly *a, const zq_poly *b, size_t count,
                  zq_secrecy secrecy) {
  ZQ_MLDSA_BACKEND_FOR(secrecy == ZQ_PUBLIC, dot)
  (out->at, (const int32_t *)a, (const int32_t *)b, count);
}

zqsig_status zq_tuned_product(zqsig_accel *accel, zq_poly *out, const zq_poly *a, const zq_poly *b,
                              size_t count, zq_secrecy secrecy) {
  if (ZQ_OFFLOADS(accel, ZQSIG_OFFLOAD_NTT)) {
    ZQ_TRY(zq_offload_dot(accel, out->at, (const int32_t *)a, (const int32_t *)b, count));
    return zq_offload_inverse_ntt(accel, out->at, 1);
  }
  zq_tuned_dot(out, a, b, count, secrecy);
  ZQ_MLDSA_BACKEND_FOR(secrecy == ZQ_PUBLIC, inverse_ntt)(out->at);
  return ZQSIG_OK;
}

zqsig_status zq_tuned_inverse(zqsig_accel *accel, zq_poly *poly, zq_secrecy secrecy) {
  if (ZQ_OFFLOADS(accel, ZQSIG_OFFLOAD_NTT)) {
    for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
      for (unsigned bits = 0; bits < 32; bits += 8) { /* the logic has no factor of 2^32 */
        poly->at[i] = zq_ring_reduce(zq_ring_reduce(poly->at[i]) * 256);
      }
    }
    return zq_offload_inverse_ntt(accel, poly->at, 1);
  }
  ZQ_MLDSA_BACKEND_FOR(secrecy == ZQ_PUBLIC, inverse_ntt)(poly->at);
  return ZQSIG_OK;
}
