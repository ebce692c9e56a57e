/* Signing (FIPS 204, algorithm 7). The order of the rejection tests does not change the signature,
 * so the likeliest to fail comes first, and each stops at its first bad polynomial. */
#include <stdbool.h>
#include <string.h>

#include "common/secret.h"
#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/hints.h"
#include "mldsa/message.h"
#include "mldsa/packing.h"
#include "mldsa/portable.h"
#include "mldsa/portable_sample.h"
#include "mldsa/rounding.h"

typedef struct {
  const zq_mldsa_job *job;
  const zq_poly *matrix, *s1, *s2, *t0;

  zq_poly *z;     /* l: y, until c s1 is added */
  zq_poly *y_hat; /* l */
  zq_poly *w;     /* k: A y, until c s2 is taken away */
  zq_poly *c_hat;
  zq_poly *scratch;

  bool rejected;
  uint8_t mu[ZQSIG_MLDSA_MU_BYTES];
  uint8_t mask_seed[ZQ_MLDSA_SECRET_SEED_BYTES];
  uint8_t challenge[ZQ_MLDSA_MAX_CHALLENGE_BYTES];
  uint8_t w1[ZQ_MLDSA_MAX_W1_BYTES];
  uint8_t hints[ZQ_MLDSA_MAX_K * ZQ_MLDSA_HINT_BITMAP_BYTES];
  zqsig_sponge sponge;
} signer;

zqsig_status zq_mldsa_expand_private(const zq_mldsa_job *job, zq_poly *expanded,
                                     const uint8_t *private_key) {
  const zq_mldsa_params *params = job->params;
  const size_t secret_count = (size_t)params->l + params->k;
  zq_poly *const secrets = expanded + (size_t)params->k * params->l;

  for (size_t i = 0; i < secret_count; i++) {
    zq_unpack_signed(&secrets[i], private_key + ZQ_MLDSA_PRIVATE_S1_OFFSET + i * params->s_bytes,
                     params->s_bits, params->eta);
  }
  for (size_t row = 0; row < params->k; row++) {
    zq_unpack_signed(&secrets[secret_count + row],
                     private_key + params->private_t0_offset + row * ZQ_MLDSA_T0_BYTES, ZQ_MLDSA_D,
                     ZQ_MLDSA_T0_TOP);
    ZQ_TRY(zq_sample_matrix_row(job, expanded + row * params->l, private_key, row));
  }
  return zq_ring_ntt(job->accel, secrets, secret_count + params->k);
}

/* Draws y, and derives w and the challenge from it. */
static zqsig_status commit(signer *s, size_t first_nonce) {
  const zq_mldsa_job *job = s->job;
  const zq_mldsa_params *params = job->params;

  for (size_t i = 0; i < params->l; i++) {
    ZQ_TRY(zq_sample_mask(job, &s->z[i], s->mask_seed, first_nonce + i));
    s->y_hat[i] = s->z[i];
  }
  ZQ_TRY(zq_ring_ntt(job->accel, s->y_hat, params->l));

  zq_shake256_start(&s->sponge, zq_mldsa_hasher(job));
  zq_sponge_absorb(&s->sponge, s->mu, ZQSIG_MLDSA_MU_BYTES);
  for (size_t row = 0; row < params->k; row++) {
    ZQ_TRY(
        zq_ring_product(job->accel, &s->w[row], s->matrix + row * params->l, s->y_hat, params->l));
    for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
      s->scratch->at[i] = zq_decompose(params, s->w[row].at[i]).high;
    }
    zq_pack(s->w1, s->scratch, params->w1_bits);
    zq_sponge_absorb(&s->sponge, s->w1, params->w1_bytes);
    ZQ_TRY(zq_sponge_status(&s->sponge));
  }
  ZQ_TRY(zq_sponge_finish(&s->sponge, s->challenge, params->challenge_bytes));
  ZQ_DECLASSIFY(s->challenge, params->challenge_bytes);

  ZQ_TRY(zq_sample_challenge(job, s->c_hat, s->challenge));
  return zq_ring_ntt(job->accel, s->c_hat, 1);
}

/* scratch = c * secret, centred. */
static zqsig_status times_challenge(signer *s, const zq_poly *secret) {
  ZQ_TRY(zq_ring_product(s->job->accel, s->scratch, s->c_hat, secret, 1));
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    s->scratch->at[i] = zq_ring_centre(s->scratch->at[i]);
  }
  return ZQSIG_OK;
}

static zqsig_status test_low_bits(signer *s) {
  const zq_mldsa_params *params = s->job->params;
  for (size_t row = 0; row < params->k && !s->rejected; row++) {
    ZQ_TRY(times_challenge(s, &s->s2[row]));
    for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
      s->w[row].at[i] = zq_ring_add(s->w[row].at[i], -s->scratch->at[i]);
      s->scratch->at[i] = zq_decompose(params, s->w[row].at[i]).low;
    }
    s->rejected = !zq_norm_below(s->scratch, params->gamma2 - params->beta);
  }
  return ZQSIG_OK;
}

static zqsig_status test_response(signer *s) {
  const zq_mldsa_params *params = s->job->params;
  for (size_t column = 0; column < params->l && !s->rejected; column++) {
    ZQ_TRY(times_challenge(s, &s->s1[column]));
    for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
      s->z[column].at[i] += s->scratch->at[i];
    }
    s->rejected = !zq_norm_below(&s->z[column], params->gamma1 - params->beta);
  }
  return ZQSIG_OK;
}

/* A hint marks where adding c t0, which the verifier cannot take away, changes the high bits. */
static zqsig_status test_hints(signer *s) {
  const zq_mldsa_params *params = s->job->params;
  int32_t spare = params->omega;
  memset(s->hints, 0, sizeof s->hints);
  for (size_t row = 0; row < params->k && !s->rejected; row++) {
    ZQ_TRY(times_challenge(s, &s->t0[row]));
    s->rejected = !zq_norm_below(s->scratch, params->gamma2);
    for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
      const int32_t r = s->w[row].at[i];
      const int32_t changed = zq_decompose(params, r).high ^
                              zq_decompose(params, zq_ring_add(r, s->scratch->at[i])).high;
      const int32_t hint = zq_negative_mask(-changed) & 1;
      s->hints[row * ZQ_MLDSA_HINT_BITMAP_BYTES + i / 8] |= (uint8_t)(hint << i % 8);
      spare -= hint;
    }
  }
  int32_t too_many = zq_negative_mask(spare);
  ZQ_DECLASSIFY(&too_many, sizeof too_many);
  s->rejected |= too_many != 0;
  return ZQSIG_OK;
}

static void encode(signer *s, uint8_t *signature) {
  const zq_mldsa_params *params = s->job->params;
  ZQ_DECLASSIFY(s->z, params->l * sizeof *s->z);
  ZQ_DECLASSIFY(s->hints, sizeof s->hints);
  memcpy(signature, s->challenge, params->challenge_bytes);
  for (size_t i = 0; i < params->l; i++) {
    zq_pack_signed(signature + params->challenge_bytes + i * params->z_bytes, &s->z[i],
                   params->z_bits, params->gamma1);
  }
  /* test_hints has counted them, so they fit. */
  (void)zq_mldsa_encode_hints(params, signature + params->signature_hints_offset, s->hints);
}

static zqsig_status search(signer *s, uint8_t *signature, const zq_mldsa_key *key,
                           const zqsig_mldsa_message *message, const uint8_t *rnd,
                           uint32_t *attempts) {
  ZQ_TRY(zq_mldsa_hash_message(s->job, &s->sponge, s->mu, key, message));
  ZQ_TRY(zq_mldsa_mask_seed(s->job, &s->sponge, s->mask_seed, key->encoded, rnd, s->mu));

  for (uint32_t attempt = 0; attempt < ZQ_MLDSA_MAX_ATTEMPTS; attempt++) {
    s->rejected = false;
    ZQ_TRY(commit(s, (size_t)attempt * s->job->params->l));
    ZQ_TRY(test_low_bits(s));
    ZQ_TRY(test_response(s));
    ZQ_TRY(test_hints(s));
    if (!s->rejected) {
      encode(s, signature);
      *attempts = attempt + 1;
      return ZQSIG_OK;
    }
  }
  return ZQSIG_LOOP_LIMIT;
}

zqsig_status zq_mldsa_sign(const zq_mldsa_job *job, uint8_t *signature, const zq_mldsa_key *key,
                           const zqsig_mldsa_message *message, const uint8_t *rnd,
                           uint32_t *attempts) {
  const size_t k = job->params->k;
  const size_t l = job->params->l;
  signer s = {.job = job, .matrix = key->expanded, .z = job->workspace};
  s.y_hat = s.z + l;
  s.w = s.y_hat + l;
  s.c_hat = s.w + k;
  s.scratch = s.c_hat + 1;
  if (key->expanded == NULL) {
    ZQ_TRY(zq_mldsa_expand_private(job, s.scratch + 1, key->encoded));
    s.matrix = s.scratch + 1;
  }
  s.s1 = s.matrix + k * l;
  s.s2 = s.s1 + l;
  s.t0 = s.s2 + k;

  const zqsig_status status = search(&s, signature, key, message, rnd, attempts);
  zq_wipe(&s, sizeof s);
  return status;
}
