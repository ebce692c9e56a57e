/* The public ML-DSA calls, in software. */
#include <string.h>

#include "common/secret.h"
#include "example.h"
#include "mldsa/logic.h"

TEST(buffers_need_no_alignment_and_the_workspace_ends_wiped) {
  for (size_t offset = 0; offset < 8; offset++) {
    for (size_t s = 0; s < COUNT(all_sets); s++) {
      example e = make_example(all_sets[s], offset);
      const example made = snapshot(&e);
      CHECK(all_zero(e.mldsa.workspace, e.mldsa.workspace_bytes));
      CHECK(derive_public_key(&e) == ZQSIG_OK && same_outputs(&e, &made));
      CHECK(all_zero(e.mldsa.workspace, e.mldsa.workspace_bytes));
      CHECK(keygen(&e) == ZQSIG_OK && all_zero(e.mldsa.workspace, e.mldsa.workspace_bytes));
      CHECK(verify(&e) == ZQSIG_OK && e.attempts >= 1);
    }
  }
}

TEST(the_published_workspace_sizes_are_exact) {
  for (size_t s = 0; s < COUNT(all_sets); s++) {
    example e = make_example(all_sets[s], 0);
    const example made = snapshot(&e);
    e.mldsa.workspace_bytes--;
    CHECK(sign(&e) == ZQSIG_WORKSPACE_TOO_SMALL);
    CHECK(all_zero(e.signature, e.params->signature_bytes) && e.attempts == 0);

    e = snapshot(&made);
    lend_exactly(&e, ZQSIG_MLDSA_CALL_KEYGEN, ZQSIG_MLDSA_VERIFY_WORKSPACE_BYTES(all_sets[s]));
    CHECK(keygen(&e) == ZQSIG_OK && derive_public_key(&e) == ZQSIG_OK);
    e.mldsa.workspace_bytes--;
    CHECK(keygen(&e) == ZQSIG_WORKSPACE_TOO_SMALL);
    CHECK(derive_public_key(&e) == ZQSIG_WORKSPACE_TOO_SMALL);

    e = snapshot(&made);
    CHECK(e.mldsa.workspace_bytes <= ZQSIG_MLDSA_WORKSPACE_BYTES(all_sets[s]));
    lend_exactly(&e, ZQSIG_MLDSA_CALL_VERIFY, ZQSIG_MLDSA_VERIFY_WORKSPACE_BYTES(all_sets[s]));
    CHECK(verify(&e) == ZQSIG_OK);
    e.mldsa.workspace_bytes--;
    CHECK(verify(&e) == ZQSIG_WORKSPACE_TOO_SMALL);

    e = snapshot(&made);
    e.mldsa.workspace = (uint8_t *)e.mldsa.workspace + 4;
    CHECK(verify(&e) == ZQSIG_BAD_ARGUMENT);
    e.mldsa.workspace = NULL;
    CHECK(keygen(&e) == ZQSIG_WORKSPACE_TOO_SMALL);
  }
}

TEST(lengths_must_be_exact) {
  example e = make_example(ZQSIG_MLDSA_44, 0);
  const size_t pk = e.params->public_key_bytes;
  const size_t sk = e.params->private_key_bytes;
  const size_t sig = e.params->signature_bytes;
  uint8_t *roomy = memcpy(allocate(sk + 1), e.signature, sig);
  CHECK(zqsig_mldsa_verify(&e.mldsa, NULL, 0, e.public_key, pk, &e.message) ==
        ZQSIG_INVALID_SIGNATURE);
  for (size_t more = 0; more <= 2; more += 2) {
    CHECK(zqsig_mldsa_verify(&e.mldsa, roomy, sig - 1 + more, e.public_key, pk, &e.message) ==
          ZQSIG_INVALID_SIGNATURE);
    CHECK(zqsig_mldsa_verify(&e.mldsa, e.signature, sig, roomy, pk - 1 + more, &e.message) ==
          ZQSIG_BAD_KEY);
  }
  for (size_t more = 0; more <= 2; more += 2) {
    CHECK(zqsig_mldsa_sign(&e.mldsa, roomy, sig - 1 + more, e.private_key, sk, &e.message, e.random,
                           NULL) == ZQSIG_BAD_ARGUMENT);
    CHECK(zqsig_mldsa_sign(&e.mldsa, e.signature, sig, roomy, sk - 1 + more, &e.message, e.random,
                           NULL) == ZQSIG_BAD_KEY);
    CHECK(zqsig_mldsa_public_key(&e.mldsa, e.public_key, pk, roomy, sk - 1 + more) ==
          ZQSIG_BAD_KEY);
    CHECK(zqsig_mldsa_keygen(&e.mldsa, e.public_key, pk, roomy, sk - 1 + more, e.seed) ==
          ZQSIG_BAD_ARGUMENT);
  }
}

TEST(bad_arguments_are_refused) {
  const example made = make_example(ZQSIG_MLDSA_44, 0);
  static const uint8_t data[256];
  const struct {
    zqsig_mldsa_message message;
    zqsig_status status;
  } cases[] = {
      {{.form = ZQSIG_MLDSA_PURE}, ZQSIG_OK},
      {{.context = data, .context_bytes = 255}, ZQSIG_OK},
      {{.context = data, .context_bytes = 256}, ZQSIG_CONTEXT_TOO_LONG},
      {{.context_bytes = 1}, ZQSIG_BAD_ARGUMENT},
      {{.data_bytes = 1}, ZQSIG_BAD_ARGUMENT},
      {{.hash = ZQSIG_SHA256}, ZQSIG_BAD_ARGUMENT},
      {{.form = ZQSIG_MLDSA_PREHASH}, ZQSIG_BAD_ARGUMENT},
      {{ZQSIG_MLDSA_PREHASH, ZQSIG_SHA256, data, 32, data, 255}, ZQSIG_OK},
      {{ZQSIG_MLDSA_PREHASH, ZQSIG_SHA256, data, 33, NULL, 0}, ZQSIG_BAD_ARGUMENT},
      {{ZQSIG_MLDSA_PREHASH, ZQSIG_SHAKE256 + 1, data, 64, NULL, 0}, ZQSIG_BAD_ARGUMENT},
      {{.form = ZQSIG_MLDSA_INTERNAL}, ZQSIG_OK},
      {{ZQSIG_MLDSA_INTERNAL, ZQSIG_NO_HASH, data, 9, data, 1}, ZQSIG_BAD_ARGUMENT},
      {{ZQSIG_MLDSA_MU, ZQSIG_NO_HASH, data, 64, NULL, 0}, ZQSIG_OK},
      {{ZQSIG_MLDSA_MU, ZQSIG_NO_HASH, data, 63, NULL, 0}, ZQSIG_BAD_ARGUMENT},
      {{ZQSIG_MLDSA_MU, ZQSIG_NO_HASH, data, 64, data, 1}, ZQSIG_BAD_ARGUMENT},
      {{.form = ZQSIG_MLDSA_MU + 1}, ZQSIG_BAD_ARGUMENT},
  };
  example e = snapshot(&made);
  for (size_t i = 0; i < COUNT(cases); i++) {
    e.message = cases[i].message;
    CHECK(sign(&e) == cases[i].status && verify(&e) == cases[i].status);
  }

  e = snapshot(&made);
  e.random = e.seed = NULL;
  CHECK(sign(&e) == ZQSIG_NO_RANDOMNESS && keygen(&e) == ZQSIG_NO_RANDOMNESS);
  e = snapshot(&made);
  e.mldsa.set = 0;
  CHECK(verify(&e) == ZQSIG_BAD_ARGUMENT);
  e = snapshot(&made);
  e.mldsa.variant = ZQSIG_MLDSA_SMALL + 1;
  CHECK(verify(&e) == ZQSIG_BAD_ARGUMENT);
  e = snapshot(&made);
  e.public_key = e.signature = NULL;
  CHECK(verify(&e) == ZQSIG_BAD_ARGUMENT && sign(&e) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_verify(NULL, data, 0, data, 0, &made.message) == ZQSIG_BAD_ARGUMENT);
}

TEST(import_refuses_a_change_to_any_field_but_k) {
  for (size_t s = 0; s < COUNT(all_sets); s++) {
    example e = make_example(all_sets[s], 0);
    for (size_t at = 0; at < e.params->private_key_bytes; at += 31) {
      const bool in_k = at >= ZQ_MLDSA_PRIVATE_K_OFFSET && at < ZQ_MLDSA_PRIVATE_TR_OFFSET;
      e.private_key[at] ^= 1;
      CHECK(derive_public_key(&e) == (in_k ? ZQSIG_OK : ZQSIG_BAD_KEY));
      CHECK(in_k || all_zero(e.public_key, e.params->public_key_bytes));
      CHECK(all_zero(e.mldsa.workspace, e.mldsa.workspace_bytes));
      e.private_key[at] ^= 1;
    }
  }
}

TEST(import_sees_both_ends_of_t0_and_tr) {
  example e = make_example(ZQSIG_MLDSA_44, 0);
  const size_t places[] = {ZQ_MLDSA_PRIVATE_TR_OFFSET,
                           ZQ_MLDSA_PRIVATE_TR_OFFSET + ZQ_MLDSA_TR_BYTES - 1,
                           e.params->private_t0_offset, e.params->private_key_bytes - 1};
  for (size_t i = 0; i < COUNT(places); i++) {
    e.private_key[places[i]] ^= 1;
    CHECK(derive_public_key(&e) == ZQSIG_BAD_KEY);
    e.private_key[places[i]] ^= 1;
  }
}

TEST(a_message_may_come_in_pieces_of_any_size) {
  example e = make_example(ZQSIG_MLDSA_65, 0);
  const zqsig_mldsa_message whole = e.message;
  const zq_piece keys[] = {
      {e.public_key, e.params->public_key_bytes},
      {e.private_key, e.params->private_key_bytes},
      {e.private_key + ZQ_MLDSA_PRIVATE_TR_OFFSET, ZQSIG_MLDSA_KEY_HASH_BYTES}};
  const size_t sizes[] = {1, 7, 136, whole.data_bytes};
  uint8_t mu[ZQSIG_MLDSA_MU_BYTES];
  e.message = (zqsig_mldsa_message){.form = ZQSIG_MLDSA_MU, .data = mu, .data_bytes = sizeof mu};
  for (size_t i = 0; i < COUNT(keys) * COUNT(sizes); i++) {
    const zq_piece key = keys[i % COUNT(keys)];
    const size_t size = sizes[i / COUNT(keys)];
    zqsig_mldsa_mu stream;
    zqsig_mldsa_message head = whole;
    head.data_bytes = size;
    zqsig_mldsa_mu_start(&stream, &e.mldsa, key.data, key.bytes, &head);
    for (size_t at = size; at < whole.data_bytes; at += size) {
      const size_t left = whole.data_bytes - at;
      zqsig_mldsa_mu_update(&stream, whole.data + at, left < size ? left : size);
    }
    CHECK(zqsig_mldsa_mu_finish(&stream, mu) == ZQSIG_OK && verify(&e) == ZQSIG_OK);
    CHECK(zqsig_mldsa_mu_finish(&stream, mu) == ZQSIG_BAD_ARGUMENT && all_zero(mu, sizeof mu));
  }
}

TEST(an_error_in_a_piece_sticks) {
  const example e = make_example(ZQSIG_MLDSA_44, 0);
  uint8_t mu[ZQSIG_MLDSA_MU_BYTES] = {1};
  const zqsig_mldsa_message of_mu = {.form = ZQSIG_MLDSA_MU, .data = mu, .data_bytes = sizeof mu};
  zqsig_mldsa_mu stream;

  CHECK(zqsig_mldsa_mu_start(&stream, &e.mldsa, e.public_key, 65, &e.message) == ZQSIG_BAD_KEY);
  CHECK(zqsig_mldsa_mu_update(&stream, mu, 1) == ZQSIG_BAD_KEY);
  CHECK(zqsig_mldsa_mu_finish(&stream, mu) == ZQSIG_BAD_KEY && all_zero(mu, sizeof mu));

  CHECK(zqsig_mldsa_mu_start(&stream, &e.mldsa, e.public_key, 64, &of_mu) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_mu_start(&stream, &e.mldsa, e.public_key, 64, &e.message) == ZQSIG_OK);
  CHECK(zqsig_mldsa_mu_update(&stream, NULL, 1) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_mu_update(&stream, mu, 1) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_mu_finish(&stream, mu) == ZQSIG_BAD_ARGUMENT);
}

TEST(comparison_sees_every_bit) {
  uint8_t a[33] = {0};
  const uint8_t b[33] = {0};
  CHECK(zq_equal(a, b, sizeof a));
  for (size_t bit = 0; bit < 8 * sizeof a; bit++) {
    a[bit / 8] = (uint8_t)(1U << bit % 8);
    CHECK(!zq_equal(a, b, sizeof a));
    a[bit / 8] = 0;
  }
}
