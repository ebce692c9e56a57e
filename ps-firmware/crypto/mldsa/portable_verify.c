/* Verification (FIPS 204, algorithm 8). Everything here is public. */
#include <stdbool.h>

#include "common/secret.h"
#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/hints.h"
#include "mldsa/judge.h"
#include "mldsa/message.h"
#include "mldsa/packing.h"
#include "mldsa/portable.h"
#include "mldsa/portable_sample.h"
#include "mldsa/rounding.h"

static zqsig_status expand_row(const zq_mldsa_job *job, zq_poly *polys, const uint8_t *public_key,
                               size_t row) {
  zq_poly *const t1 = polys + job->params->l;
  zq_unpack(t1, public_key + ZQ_MLDSA_PUBLIC_T1_OFFSET + row * ZQ_MLDSA_T1_BYTES, ZQ_MLDSA_T1_BITS);
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    t1->at[i] = -(t1->at[i] << ZQ_MLDSA_D); /* at most q - 1 in size */
  }
  ZQ_TRY(zq_ring_ntt(job->accel, t1, 1));
  return zq_sample_matrix_row(job, polys, public_key, row);
}

zqsig_status zq_mldsa_expand_public(const zq_mldsa_job *job, zq_poly *expanded,
                                    const uint8_t *public_key) {
  for (size_t row = 0; row < job->params->k; row++) {
    ZQ_TRY(expand_row(job, expanded + row * (job->params->l + 1U), public_key, row));
  }
  return ZQSIG_OK;
}

/* The vector (z, c), transformed. */
static zqsig_status decode_response(const zq_mldsa_job *job, zq_poly *response,
                                    const uint8_t *signature) {
  const zq_mldsa_params *params = job->params;
  for (size_t i = 0; i < params->l; i++) {
    zq_unpack_signed(&response[i], signature + params->challenge_bytes + i * params->z_bytes,
                     params->z_bits, params->gamma1);
    if (!zq_norm_below(&response[i], params->gamma1 - params->beta)) {
      return ZQSIG_INVALID_SIGNATURE;
    }
  }
  ZQ_TRY(zq_sample_challenge(job, &response[params->l], signature));
  return zq_ring_ntt(job->accel, response, params->l + 1U);
}

zqsig_status zq_mldsa_verify(const zq_mldsa_job *job, const uint8_t *signature,
                             const zq_mldsa_key *key, const zqsig_mldsa_message *message) {
  const zq_mldsa_params *params = job->params;
  const size_t width = params->l + 1U;
  zq_poly *const response = job->workspace;
  zq_poly *const fresh_row = response + width;
  zq_poly *const w = fresh_row + width;
  uint8_t hints[ZQ_MLDSA_MAX_K * ZQ_MLDSA_HINT_BITMAP_BYTES];
  uint8_t w1[ZQ_MLDSA_MAX_W1_BYTES];
  uint8_t challenge[ZQ_MLDSA_MAX_CHALLENGE_BYTES];
  uint8_t mu[ZQSIG_MLDSA_MU_BYTES];
  zqsig_sponge sponge;

  if (!zq_mldsa_decode_hints(params, hints, signature + params->signature_hints_offset)) {
    return ZQSIG_INVALID_SIGNATURE;
  }
  ZQ_TRY(decode_response(job, response, signature));
  ZQ_TRY(zq_mldsa_hash_message(job, &sponge, mu, key, message));

  zq_shake256_start(&sponge, zq_mldsa_hasher(job));
  zq_sponge_absorb(&sponge, mu, ZQSIG_MLDSA_MU_BYTES);
  for (size_t row = 0; row < params->k; row++) {
    if (key->expanded == NULL) {
      ZQ_TRY(expand_row(job, fresh_row, key->encoded, row));
    }
    const zq_poly *const key_row = key->expanded == NULL ? fresh_row : key->expanded + row * width;
    const uint8_t *const row_hints = hints + row * ZQ_MLDSA_HINT_BITMAP_BYTES;
    ZQ_TRY(zq_ring_product(job->accel, w, key_row, response, width));
    for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
      w->at[i] = zq_use_hint(params, w->at[i], (row_hints[i / 8] >> i % 8 & 1) != 0);
    }
    zq_pack(w1, w, params->w1_bits);
    zq_sponge_absorb(&sponge, w1, params->w1_bytes);
    ZQ_TRY(zq_sponge_status(&sponge));
  }
  ZQ_TRY(zq_sponge_finish(&sponge, challenge, params->challenge_bytes));
  return zq_mldsa_judge_challenge(challenge, signature, params->challenge_bytes);
}
