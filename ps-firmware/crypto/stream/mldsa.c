/* ML-DSA and Dilithium by columns: message, c~, key, z, hints. All k rows of w = A z - c t1 2^d are
 * held, transformed and in 24 bits a coefficient. Each polynomial of t1 and z is folded into them
 * as it arrives and then dropped, so nothing is read or transformed twice, and one sponge serves.
 */
#include <string.h>

#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/hints.h"
#include "mldsa/small_row_sum.h"
#include "mldsa/tuned.h"
#include "stream/steps.h"

enum { MAX_HINT_BYTES = 84, DILITHIUM_TR_BYTES = 32 };

typedef struct {
  zqsig_sponge sponge;
  const zq_mldsa_params *params;
  uint8_t mu[ZQSIG_MLDSA_MU_BYTES];
  uint8_t challenge[ZQ_MLDSA_MAX_CHALLENGE_BYTES];
  union {
    struct {
      uint8_t tr[ZQ_MLDSA_TR_BYTES];
      uint8_t rho[ZQ_MLDSA_RHO_BYTES];
    };
    uint8_t hints[MAX_HINT_BYTES]; /* which come last */
  };
  size_t next; /* the polynomial of t1 or z that is arriving */
  union {
    zq_poly poly;
    uint8_t bytes[sizeof(zq_poly)];
  };
  zq_row_sum rows[];
} state;

#define STATE_BYTES(k) (sizeof(state) + (k) * sizeof(zq_row_sum))
_Static_assert(STATE_BYTES(4) <= ZQSIG_STREAM_MLDSA_44_BYTES &&
                   STATE_BYTES(6) <= ZQSIG_STREAM_MLDSA_65_BYTES &&
                   STATE_BYTES(8) <= ZQSIG_STREAM_MLDSA_87_BYTES,
               "stream.h promises too little");

/* An encoded polynomial arrives at the end of `poly`, from where it can be unpacked in place. */
static uint8_t *encoded(state *s, size_t bytes) {
  return s->bytes + sizeof s->bytes - bytes;
}

/* No one can find an input that hashes to zero, but a dead Keccak core gives zero for all. */
static bool is_zero(const uint8_t *bytes, size_t count) {
  return bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0;
}

static zqsig_status took_hints(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const zq_mldsa_params *const params = s->params;
  if (!zq_mldsa_hints_are_canonical(params, s->hints)) return ZQSIG_INVALID_SIGNATURE;

  zq_shake256_start(&s->sponge, stream->accel);
  zq_sponge_absorb(&s->sponge, s->mu, sizeof s->mu);
  for (size_t row = 0, used = 0; row < params->k; row++) {
    const size_t total = s->hints[params->omega + row];
    uint8_t *const w1 = (uint8_t *)&s->rows[row];
    zq_row_sum_load(&s->poly, &s->rows[row]);
    ZQ_TRY(zq_tuned_inverse(NULL, &s->poly, ZQ_PUBLIC));
    zq_tuned_use_hints(params, w1, &s->poly, s->hints + used, total - used);
    zq_sponge_absorb(&s->sponge, w1, params->w1_bytes);
    used = total;
  }
  ZQ_TRY(zq_sponge_squeeze(&s->sponge, s->bytes, params->challenge_bytes));
  return zq_stream_conclude(stream, memcmp(s->bytes, s->challenge, params->challenge_bytes) == 0 &&
                                        !is_zero(s->challenge, params->challenge_bytes));
}

static zqsig_status took_z(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const zq_mldsa_params *const params = s->params;
  zq_tuned_unpack_z(params, &s->poly, encoded(s, params->z_bytes));
  if (zq_tuned_exceeds(&s->poly, params->gamma1 - params->beta)) return ZQSIG_INVALID_SIGNATURE;
  ZQ_TRY(zq_tuned_ntt(NULL, &s->poly, 1, ZQ_PUBLIC));
  for (size_t row = 0; row < params->k; row++) {
    zq_tuned_start_entry(&s->sponge, stream->accel, s->rho, row, s->next);
    ZQ_TRY(zq_row_sum_add_entry(&s->rows[row], &s->sponge, &s->poly, ZQ_PUBLIC));
  }
  if (++s->next < params->l) {
    return zq_stream_expect(stream, encoded(s, params->z_bytes), params->z_bytes, took_z);
  }
  return zq_stream_expect(stream, s->hints, zq_stream_left(stream), took_hints);
}

static zqsig_status took_key(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const zq_mldsa_params *const params = s->params;
  ZQ_TRY(zq_sponge_squeeze(&s->sponge, s->bytes, stream->scheme->key_hash_bytes));
  ZQ_TRY(zq_stream_match_key(stream, s->bytes, s->tr));
  s->next = 0;
  zq_stream_turn_to(stream, ZQSIG_STREAM_SIGNATURE, params->challenge_bytes,
                    stream->signature_bytes);
  return zq_stream_expect(stream, encoded(s, params->z_bytes), params->z_bytes, took_z);
}

static zqsig_status took_t1(zqsig_stream *stream) {
  state *const s = stream->workspace;
  uint8_t *const t1 = encoded(s, ZQ_MLDSA_T1_BYTES);
  zq_sponge_absorb(&s->sponge, t1, ZQ_MLDSA_T1_BYTES);
  zq_tuned_unpack_scaled_t1(&s->poly, t1);
  ZQ_TRY(zq_tuned_ntt(NULL, &s->poly, 1, ZQ_PUBLIC));
  zq_row_sum_multiply(&s->rows[s->next], &s->poly);
  return ++s->next < s->params->k ? zq_stream_expect(stream, t1, ZQ_MLDSA_T1_BYTES, took_t1)
                                  : took_key(stream);
}

static zqsig_status took_rho(zqsig_stream *stream) {
  state *const s = stream->workspace;
  zq_shake256_start(&s->sponge, stream->accel);
  zq_sponge_absorb(&s->sponge, s->rho, sizeof s->rho);
  return zq_stream_expect(stream, encoded(s, ZQ_MLDSA_T1_BYTES), ZQ_MLDSA_T1_BYTES, took_t1);
}

/* Each row starts as c, which so needs no room of its own. */
static zqsig_status took_challenge(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const zq_mldsa_params *const params = s->params;
  ZQ_TRY(zq_tuned_challenge(&s->sponge, stream->accel, &s->poly, s->challenge,
                            params->challenge_bytes, params->tau));
  ZQ_TRY(zq_tuned_ntt(NULL, &s->poly, 1, ZQ_PUBLIC));
  zq_row_sum_store(&s->rows[0], &s->poly);
  for (size_t row = 1; row < params->k; row++) {
    s->rows[row] = s->rows[0];
  }
  zq_stream_turn_to_key(stream);
  return zq_stream_expect(stream, s->rho, sizeof s->rho, took_rho);
}

static zqsig_status took_mu(zqsig_stream *stream) {
  state *const s = stream->workspace;
  zq_stream_turn_to(stream, ZQSIG_STREAM_SIGNATURE, 0, s->params->challenge_bytes);
  return zq_stream_expect(stream, s->challenge, s->params->challenge_bytes, took_challenge);
}

static zqsig_status took_message(zqsig_stream *stream) {
  state *const s = stream->workspace;
  ZQ_TRY(zq_sponge_squeeze(&s->sponge, s->mu, sizeof s->mu));
  return took_mu(stream);
}

static void absorb_message(zqsig_stream *stream, const uint8_t *chunk, size_t bytes) {
  state *const s = stream->workspace;
  zq_sponge_absorb(&s->sponge, chunk, bytes);
}

static zqsig_status start(zqsig_stream *stream, const zqsig_stream_setup *setup) {
  state *const s = stream->workspace;
  s->params = zq_mldsa_params_of(*(const zqsig_mldsa_set *)setup->scheme->params);
  memcpy(s->tr, setup->key_hash, setup->key_hash_bytes);
  if (setup->form == ZQSIG_MLDSA_MU) return zq_stream_expect_message(stream, s->mu, took_mu);

  zq_shake256_start(&s->sponge, stream->accel);
  zq_sponge_absorb(&s->sponge, s->tr, setup->key_hash_bytes);
  zq_sponge_absorb(&s->sponge, s->bytes, zq_stream_prefix(s->bytes, setup));
  return zq_stream_expect_message(stream, NULL, took_message);
}

static const zq_stream_family mldsa = {.start = start,
                                       .absorb_message = absorb_message,
                                       .key_passes = 1,
                                       .forms = ZQ_STREAM_FIPS_FORMS | 1 << ZQSIG_MLDSA_MU};

/* To a verifier, Dilithium2 is ML-DSA-44 with a shorter tr and nothing before the message. */
static const zq_stream_family dilithium = {
    .start = start, .absorb_message = absorb_message, .key_passes = 1};

#define SCHEME(NAME, FAMILY, SET, TR_BYTES)                                            \
  {                                                                                    \
    .name = (NAME), .key_bytes = ZQSIG_MLDSA_PUBLIC_KEY_BYTES(SET),                    \
    .signature_bytes = ZQSIG_MLDSA_SIGNATURE_BYTES(SET),                               \
    .workspace_bytes = ZQSIG_STREAM_MLDSA_##SET##_BYTES, .key_hash_bytes = (TR_BYTES), \
    .family = &(FAMILY), .params = &(const zqsig_mldsa_set) {                          \
      ZQSIG_MLDSA_##SET                                                                \
    }                                                                                  \
  }

const zqsig_stream_scheme zqsig_stream_mldsa_44 = SCHEME("ml-dsa-44", mldsa, 44, ZQ_MLDSA_TR_BYTES);
const zqsig_stream_scheme zqsig_stream_mldsa_65 = SCHEME("ml-dsa-65", mldsa, 65, ZQ_MLDSA_TR_BYTES);
const zqsig_stream_scheme zqsig_stream_mldsa_87 = SCHEME("ml-dsa-87", mldsa, 87, ZQ_MLDSA_TR_BYTES);
const zqsig_stream_scheme zqsig_stream_dilithium2 =
    SCHEME("dilithium2", dilithium, 44, DILITHIUM_TR_BYTES);
