#include "bliss/job.h"
#include "bliss/ring.h"
#include "bliss/rounding.h"
#include "bliss/steps.h"
#include "common/try.h"

typedef struct {
  int16_t z1[ZQ_BLISS_N];
  int16_t z2[ZQ_BLISS_N];
  union {
    int16_t a[ZQ_BLISS_N];
    uint8_t w[ZQ_BLISS_N];
  } stage;
} verify_memory;

_Static_assert(sizeof(verify_memory) == (size_t)ZQ_BLISS_VERIFY_POLYS * ZQ_BLISS_POLY_BYTES,
               "fits");

/* round(u) + z2 mod p, for u in [0, 2q). */
static inline uint8_t corrected(int32_t u, int32_t z2, unsigned d, int32_t p) {
  return (uint8_t)zq_bliss_wrap(zq_bliss_round(u, d) + z2, p);
}

/* w, from u = lift(a * z1) + q * c mod 2q. `product` is a * z1. */
static void recover(const zq_bliss_params *params, uint8_t *w, const int16_t *product,
                    const int16_t *z2, const uint16_t *indices) {
  const unsigned d = params->d;
  const int32_t p = params->p;
  for (size_t j = 0; j < ZQ_BLISS_N; j++) {
    w[j] = corrected(zq_bliss_lift(product[j]), z2[j], d, p);
  }
  for (size_t i = 0; i < params->kappa; i++) {
    const size_t j = indices[i];
    const int32_t u = zq_bliss_wrap(zq_bliss_lift(product[j]) + ZQ_BLISS_Q, 2 * ZQ_BLISS_Q);
    w[j] = corrected(u, z2[j], d, p);
  }
}

zqsig_status zq_bliss_verify(const zq_bliss_job *job, const uint8_t *signature,
                             size_t signature_bytes, const zq_bliss_key *key,
                             const zq_bliss_message *message) {
  const zq_bliss_params *const params = job->params;
  verify_memory *const memory = job->workspace;
  uint16_t claimed[ZQ_BLISS_MAX_KAPPA];
  uint16_t found[ZQ_BLISS_MAX_KAPPA];
  if (!zq_bliss_unpack_public(memory->stage.a, key->a)) {
    return ZQSIG_BAD_KEY;
  }
  if (!zq_bliss_decode(params, memory->z1, memory->z2, claimed, signature, signature_bytes) ||
      !zq_bliss_is_short(params, memory->z1, memory->z2)) {
    return ZQSIG_INVALID_SIGNATURE;
  }
  ZQ_TRY(zq_bliss_ring_product(job, memory->z1, memory->stage.a));
  recover(params, memory->stage.w, memory->z1, memory->z2, claimed);
  ZQ_TRY(zq_bliss_oracle(job, found, message, memory->stage.w));
  return zq_equal((const uint8_t *)claimed, (const uint8_t *)found, params->kappa * sizeof *found)
             ? ZQSIG_OK
             : ZQSIG_INVALID_SIGNATURE;
}
