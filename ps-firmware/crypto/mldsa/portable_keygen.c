/* Key generation (FIPS 204, algorithm 6), and the check of a key from outside. */
#include <string.h>

#include "common/secret.h"
#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/judge.h"
#include "mldsa/packing.h"
#include "mldsa/portable.h"
#include "mldsa/portable_sample.h"
#include "mldsa/rounding.h"

typedef struct {
  uint8_t rho[ZQ_MLDSA_RHO_BYTES];
  uint8_t secrets[ZQ_MLDSA_SECRET_SEED_BYTES];
  uint8_t k[ZQ_MLDSA_K_BYTES];
} key_seeds;

/* Polynomial `index` of s1 and s2 taken as one vector. */
static void unpack_secret(const zq_mldsa_params *params, zq_poly *poly, const uint8_t *private_key,
                          size_t index) {
  zq_unpack_signed(poly, private_key + ZQ_MLDSA_PRIVATE_S1_OFFSET + index * params->s_bytes,
                   params->s_bits, params->eta);
}

/* Starts the public key, and leaves s1, transformed, at the start of the workspace. */
static zqsig_status begin_t(const zq_mldsa_job *job, uint8_t *public_key,
                            const uint8_t *private_key) {
  zq_poly *const s1 = job->workspace;
  memcpy(public_key, private_key, ZQ_MLDSA_RHO_BYTES);
  for (size_t i = 0; i < job->params->l; i++) {
    unpack_secret(job->params, &s1[i], private_key, i);
  }
  return zq_ring_ntt(job->accel, s1, job->params->l);
}

/* One row of t = A s1 + s2: t1 goes into the public key, and t0 is encoded at `t0`. */
static zqsig_status derive_t(const zq_mldsa_job *job, uint8_t *public_key, uint8_t *t0,
                             const uint8_t *private_key, size_t row) {
  const zq_mldsa_params *params = job->params;
  zq_poly *const s1 = job->workspace;
  zq_poly *const matrix_row = s1 + params->l;
  zq_poly *const high = matrix_row + params->l;
  zq_poly *const low = high + 1;

  unpack_secret(params, low, private_key, params->l + row);
  ZQ_TRY(zq_sample_matrix_row(job, matrix_row, public_key, row));
  ZQ_TRY(zq_ring_product(job->accel, high, matrix_row, s1, params->l));
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    const zq_split t = zq_power2round(zq_ring_add(high->at[i], low->at[i]));
    high->at[i] = t.high;
    low->at[i] = t.low;
  }
  ZQ_DECLASSIFY(high, sizeof *high);
  zq_pack(public_key + ZQ_MLDSA_PUBLIC_T1_OFFSET + row * ZQ_MLDSA_T1_BYTES, high, ZQ_MLDSA_T1_BITS);
  zq_pack_signed(t0, low, ZQ_MLDSA_D, ZQ_MLDSA_T0_TOP);
  return ZQSIG_OK;
}

static zqsig_status generate(const zq_mldsa_job *job, uint8_t *public_key, uint8_t *private_key,
                             const key_seeds *seeds) {
  const zq_mldsa_params *params = job->params;
  memcpy(private_key, seeds->rho, sizeof seeds->rho);
  memcpy(private_key + ZQ_MLDSA_PRIVATE_K_OFFSET, seeds->k, sizeof seeds->k);
  for (size_t i = 0; i < (size_t)params->l + params->k; i++) {
    ZQ_TRY(zq_sample_secret(job, job->workspace, seeds->secrets, i));
    zq_pack_signed(private_key + ZQ_MLDSA_PRIVATE_S1_OFFSET + i * params->s_bytes, job->workspace,
                   params->s_bits, params->eta);
  }
  ZQ_TRY(begin_t(job, public_key, private_key));
  for (size_t row = 0; row < params->k; row++) {
    uint8_t *const t0 = private_key + params->private_t0_offset + row * ZQ_MLDSA_T0_BYTES;
    ZQ_TRY(derive_t(job, public_key, t0, private_key, row));
  }
  return zq_shake256(zq_mldsa_hasher(job), private_key + ZQ_MLDSA_PRIVATE_TR_OFFSET,
                     ZQ_MLDSA_TR_BYTES, public_key, params->public_key_bytes);
}

zqsig_status zq_mldsa_keygen(const zq_mldsa_job *job, uint8_t *public_key, uint8_t *private_key,
                             const uint8_t *seed) {
  const uint8_t shape[2] = {job->params->k, job->params->l};
  key_seeds seeds;
  zqsig_sponge sponge;
  zq_shake256_start(&sponge, zq_mldsa_hasher(job));
  zq_sponge_absorb(&sponge, seed, ZQSIG_MLDSA_SEED_BYTES);
  zq_sponge_absorb(&sponge, shape, sizeof shape);
  zqsig_status status = zq_sponge_finish(&sponge, (uint8_t *)&seeds, sizeof seeds);
  ZQ_DECLASSIFY(seeds.rho, sizeof seeds.rho);
  if (status == ZQSIG_OK) {
    status = generate(job, public_key, private_key, &seeds);
  }
  zq_wipe(&seeds, sizeof seeds);
  return status;
}

zqsig_status zq_mldsa_check_key(const zq_mldsa_job *job, uint8_t *public_key,
                                const uint8_t *private_key) {
  const zq_mldsa_params *params = job->params;
  /* Over the row of A, which derive_t has finished with when it writes t0. */
  uint8_t *const derived = (uint8_t *)((zq_poly *)job->workspace + params->l);

  ZQ_TRY(begin_t(job, public_key, private_key));
  for (size_t row = 0; row < params->k; row++) {
    const uint8_t *const t0 = private_key + params->private_t0_offset + row * ZQ_MLDSA_T0_BYTES;
    ZQ_TRY(derive_t(job, public_key, derived, private_key, row));
    ZQ_TRY(zq_mldsa_judge_key_part(derived, t0, ZQ_MLDSA_T0_BYTES));
  }
  ZQ_TRY(zq_shake256(zq_mldsa_hasher(job), derived, ZQ_MLDSA_TR_BYTES, public_key,
                     params->public_key_bytes));
  return zq_mldsa_judge_key_part(derived, private_key + ZQ_MLDSA_PRIVATE_TR_OFFSET,
                                 ZQ_MLDSA_TR_BYTES);
}
