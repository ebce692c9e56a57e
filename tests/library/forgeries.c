/* Under a key with t1 = 0, w is A z, so that anyone can sign with any z and any hints. */
#include "forgeries.h"

#include <string.h>

#include "hash/sponge.h"
#include "mldsa/packing.h"
#include "mldsa/portable_sample.h"
#include "mldsa/rounding.h"

/* z has one coefficient that is not 0. The hints are at the first places of the first row. */
static void forge(example *e, size_t column, int32_t value, size_t hints) {
  static zq_poly z[ZQ_MLDSA_MAX_L], row[ZQ_MLDSA_MAX_L], w;
  const zq_mldsa_params *p = e->params;
  const zq_mldsa_job job = {.params = p};
  uint8_t *const encoded_hints = e->signature + p->signature_hints_offset;
  zqsig_sponge sponge;
  uint8_t w1[ZQ_MLDSA_MAX_W1_BYTES];
  memset(z, 0, sizeof z);
  z[column].at[next_random() >> 24] = value;
  for (size_t i = 0; i < p->l; i++) {
    zq_pack_signed(e->signature + p->challenge_bytes + i * p->z_bytes, &z[i], p->z_bits, p->gamma1);
  }
  for (size_t i = 0; i < p->omega; i++) {
    encoded_hints[i] = (uint8_t)(i < hints ? i : 0);
  }
  memset(encoded_hints + p->omega, (int)hints, p->k);

  CHECK(zq_ring_ntt(NULL, z, p->l) == ZQSIG_OK);
  zq_shake256_start(&sponge, NULL);
  zq_sponge_absorb(&sponge, e->message.data, ZQSIG_MLDSA_MU_BYTES);
  for (size_t i = 0; i < p->k; i++) {
    CHECK(zq_sample_matrix_row(&job, row, e->public_key, i) == ZQSIG_OK);
    CHECK(zq_ring_product(NULL, &w, row, z, p->l) == ZQSIG_OK);
    for (size_t j = 0; j < ZQ_MLDSA_N; j++) {
      w.at[j] = zq_use_hint(p, w.at[j], i == 0 && j < hints);
    }
    zq_pack(w1, &w, p->w1_bits);
    zq_sponge_absorb(&sponge, w1, p->w1_bytes);
  }
  CHECK(zq_sponge_finish(&sponge, e->signature, p->challenge_bytes) == ZQSIG_OK);
}

static void check_change_is_refused(example *e, size_t at, uint8_t bits) {
  e->signature[at] ^= bits;
  CHECK(verify(e) == ZQSIG_INVALID_SIGNATURE);
  e->signature[at] ^= bits;
}

void check_forgeries(example e) {
  static const uint8_t mu[ZQSIG_MLDSA_MU_BYTES] = {1};
  const zq_mldsa_params *p = e.params;
  e.message = (zqsig_mldsa_message){.form = ZQSIG_MLDSA_MU, .data = mu, .data_bytes = sizeof mu};
  memset(e.public_key + ZQ_MLDSA_RHO_BYTES, 0, p->public_key_bytes - ZQ_MLDSA_RHO_BYTES);

  forge(&e, 0, 1, p->omega);
  CHECK(verify(&e) == ZQSIG_OK);
  check_change_is_refused(&e, 0, 1);
  check_change_is_refused(&e, p->challenge_bytes - 1U, 0x80);

  forge(&e, 0, 1, 1);
  check_change_is_refused(&e, p->signature_hints_offset + p->omega - 1, 1); /* padding */
  check_change_is_refused(&e, p->signature_bytes - 1, 1);                   /* a total that falls */

  const int32_t bound = p->gamma1 - p->beta;
  const int32_t values[] = {bound, -bound, bound - 1, 1 - bound};
  for (size_t i = 0; i < COUNT(values) * p->l; i++) {
    forge(&e, i / 4, values[i % 4], 0);
    CHECK(verify(&e) == (i % 4 < 2 ? ZQSIG_INVALID_SIGNATURE : ZQSIG_OK));
  }
}
