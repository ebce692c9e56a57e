/* Key generation and the check of an imported key. Timing shows only why a candidate failed. */
#include "bliss/keygen.h"

#include "bliss/job.h"
#include "bliss/n_kappa.h"
#include "bliss/ring.h"
#include "bliss/steps.h"
#include "common/secret.h"
#include "common/try.h"

/* At least one candidate in seven is good, so all fail with probability below 2^-200. */
enum { MAX_CANDIDATES = 1024 };

typedef struct {
  int16_t s[2 * ZQ_BLISS_N]; /* s1 and s2, and then their transforms */
  int16_t a[ZQ_BLISS_N];
  union {
    zq_bliss_n_kappa_scratch n_kappa;
    uint8_t packed[ZQ_BLISS_PUBLIC_BYTES];
  } scratch;
  zq_random_bits bits;
} keygen_memory;

_Static_assert(sizeof(keygen_memory) <= (size_t)ZQ_BLISS_SIGN_POLYS * ZQ_BLISS_POLY_BYTES, "fits");

/* Each place in turn takes one of the values that are left, all being equally likely. */
void zq_bliss_sample_secret(const zq_bliss_params *params, int16_t *poly, zq_random_bits *bits) {
  int32_t twos = params->twos;
  int32_t non_zeros = params->ones + params->twos;
  for (uint32_t j = 0; j < ZQ_BLISS_N; j++) {
    const int32_t choice = (int32_t)zq_random_below(bits, ZQ_BLISS_N - j);
    const int32_t is_two = zq_negative_mask(choice - twos);
    const int32_t is_non_zero = zq_negative_mask(choice - non_zeros);
    twos += is_two;
    non_zeros += is_non_zero;
    poly[j] = (int16_t)((is_two + is_non_zero) * (2 * (int32_t)zq_random_field(bits, 1) - 1));
  }
}

/* From S to A = -s2 / s1. ZQSIG_BAD_KEY if N_kappa is too large or s1 has no inverse. */
static zqsig_status derive_public(const zq_bliss_job *job, keygen_memory *memory) {
  int16_t *const s2 = memory->s + ZQ_BLISS_N;
  ZQ_TRY(zq_bliss_ntt(job, memory->s));
  ZQ_TRY(zq_bliss_ntt(job, s2));
  if (!job->params->greedy) {
    int32_t n_kappa = 0;
    ZQ_TRY(zq_bliss_n_kappa(job, &n_kappa, memory->s, &memory->scratch.n_kappa));
    int32_t is_below = zq_negative_mask(n_kappa - (int32_t)job->params->n_kappa_bound);
    ZQ_DECLASSIFY(&is_below, sizeof is_below);
    if (is_below == 0) {
      return ZQSIG_BAD_KEY;
    }
  }
  if (!zq_bliss_invert(memory->a, memory->s)) {
    return ZQSIG_BAD_KEY;
  }
  for (size_t j = 0; j < ZQ_BLISS_N; j++) {
    s2[j] = (int16_t)-s2[j];
  }
  zq_bliss_multiply(job, memory->a, s2);
  return ZQSIG_OK;
}

zqsig_status zq_bliss_keygen(const zq_bliss_job *job, uint8_t *a, uint8_t *f, uint8_t *g,
                             const uint8_t *seed) {
  const zq_bliss_params *const params = job->params;
  keygen_memory *const memory = job->workspace;
  const uint8_t set = (uint8_t)params->set;
  zq_shake256_start(&memory->bits.sponge, job->accel);
  zq_sponge_absorb(&memory->bits.sponge, seed, ZQSIG_BLISS_SEED_BYTES);
  zq_sponge_absorb(&memory->bits.sponge, &set, 1);
  zq_random_start(&memory->bits);

  for (size_t candidate = 0; candidate < MAX_CANDIDATES; candidate++) {
    zq_bliss_sample_secret(params, memory->s, &memory->bits);
    zq_bliss_pack_small(params, f, memory->s);
    zq_bliss_sample_secret(params, memory->s, &memory->bits);
    zq_bliss_pack_small(params, g, memory->s);
    ZQ_TRY(zq_sponge_status(&memory->bits.sponge));

    zq_bliss_unpack_secret(params, memory->s, memory->s + ZQ_BLISS_N, f, g);
    const zqsig_status status = derive_public(job, memory);
    if (status != ZQSIG_BAD_KEY) {
      zq_bliss_pack_public(a, memory->a);
      ZQ_DECLASSIFY(a, ZQ_BLISS_PUBLIC_BYTES);
      return status;
    }
  }
  return ZQSIG_LOOP_LIMIT;
}

zqsig_status zq_bliss_check_key(const zq_bliss_job *job, const zq_bliss_key *key) {
  keygen_memory *const memory = job->workspace;
  int16_t *const s2 = memory->s + ZQ_BLISS_N;
  zq_bliss_unpack_secret(job->params, memory->s, s2, key->f, key->g);
  ZQ_TRY(derive_public(job, memory));
  zq_bliss_pack_public(memory->scratch.packed, memory->a);
  bool agrees = zq_equal(memory->scratch.packed, key->a, ZQ_BLISS_PUBLIC_BYTES);
  ZQ_DECLASSIFY(&agrees, sizeof agrees);
  return agrees ? ZQSIG_OK : ZQSIG_BAD_KEY;
}
