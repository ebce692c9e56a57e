/* Calls with just one thing wrong, where a later check would otherwise cover for an earlier one. */
#include <string.h>

#include "example.h"
#include "mldsa/hints.h"
#include "mock_accel.h"

static const uint8_t data[ZQSIG_MLDSA_PUBLIC_KEY_BYTES(ZQSIG_MLDSA_44)];
static const zqsig_mldsa plain = {.set = ZQSIG_MLDSA_44};

TEST(a_malformed_message_is_named_before_the_signature_is_judged) {
  const zqsig_mldsa_message malformed[] = {
      {.data_bytes = 1},
      {.context_bytes = 1},
      {ZQSIG_MLDSA_PREHASH, ZQSIG_SHA256, data, 31, NULL, 0},
      {ZQSIG_MLDSA_INTERNAL, ZQSIG_SHA256, data, 32, NULL, 0},
      {ZQSIG_MLDSA_MU, ZQSIG_NO_HASH, data, 65, NULL, 0},
  };
  for (size_t i = 0; i < COUNT(malformed); i++) {
    CHECK(zqsig_mldsa_verify(&plain, data, 1, data, sizeof data, &malformed[i]) ==
          ZQSIG_BAD_ARGUMENT);
  }
}

TEST(a_key_of_another_length_is_named_before_the_signature_is_judged) {
  const zqsig_mldsa_message empty = {0};
  CHECK(zqsig_mldsa_verify(&plain, data, 1, data, sizeof data - 1, &empty) == ZQSIG_BAD_KEY);
  CHECK(zqsig_mldsa_verify(&plain, data, 1, data, sizeof data + 1, &empty) == ZQSIG_BAD_KEY);
}

TEST(each_null_pointer_is_refused) {
  const example made = make_example(ZQSIG_MLDSA_44, 0);
  example e = made;
  e.signature = NULL;
  CHECK(verify(&e) == ZQSIG_BAD_ARGUMENT);
  e = made;
  e.public_key = NULL;
  CHECK(verify(&e) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_verify(&plain, data, 1, data, sizeof data, NULL) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_verify_prepared(&plain, data, 1, NULL, &e.message) == ZQSIG_BAD_ARGUMENT);

  zqsig_mldsa_mu stream;
  uint8_t mu[ZQSIG_MLDSA_MU_BYTES];
  CHECK(zqsig_mldsa_mu_start(NULL, &plain, data, 64, &e.message) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_mu_start(&stream, NULL, data, 64, &e.message) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_mu_start(&stream, &plain, NULL, 65, &e.message) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_mu_start(&stream, &plain, data, 64, NULL) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_mu_update(NULL, data, 1) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_mu_finish(NULL, mu) == ZQSIG_BAD_ARGUMENT);
}

TEST(preparation_checks_its_arguments) {
  const size_t bytes = ZQSIG_MLDSA_PREPARED_PUBLIC_BYTES(ZQSIG_MLDSA_44);
  void *const storage = allocate(bytes);
  zqsig_mldsa_prepared key;
  CHECK(zqsig_mldsa_prepare_public(NULL, &key, storage, bytes, data, sizeof data) ==
        ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_prepare_public(&plain, NULL, storage, bytes, data, sizeof data) ==
        ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_prepare_public(&plain, &key, storage, bytes, data, sizeof data - 1) ==
        ZQSIG_BAD_KEY);
  CHECK(zqsig_mldsa_prepare_public(&plain, &key, storage, bytes - 1, data, sizeof data) ==
        ZQSIG_WORKSPACE_TOO_SMALL);
}

TEST(only_what_exists_has_a_workspace) {
  const zqsig_mldsa_call last = ZQSIG_MLDSA_CALL_VERIFY;
  CHECK(zqsig_mldsa_workspace_bytes(ZQSIG_MLDSA_87, ZQSIG_MLDSA_SMALL, last) > 0);
  CHECK(zqsig_mldsa_workspace_bytes(0, ZQSIG_MLDSA_SMALL, last) == 0);
  CHECK(zqsig_mldsa_workspace_bytes(ZQSIG_MLDSA_87, ZQSIG_MLDSA_SMALL + 1, last) == 0);
  CHECK(zqsig_mldsa_workspace_bytes(ZQSIG_MLDSA_87, ZQSIG_MLDSA_SMALL, last + 1) == 0);
}

/* The first total then reads as one more index, and is in order. */
TEST(a_total_just_past_omega_is_refused) {
  const zq_mldsa_params *params = zq_mldsa_params_of(ZQSIG_MLDSA_44);
  uint8_t encoded[80 + 4];
  uint8_t bitmap[4 * ZQ_MLDSA_HINT_BITMAP_BYTES];
  for (size_t i = 0; i < sizeof encoded; i++) {
    encoded[i] = (uint8_t)(i < params->omega ? i : params->omega + 1U);
  }
  CHECK(!zq_mldsa_decode_hints(params, bitmap, encoded));
  CHECK(!zq_mldsa_hints_are_canonical(params, encoded));
}

TEST(a_z_out_of_range_ends_the_work) {
  zqsig_accel honest = {.offload = ZQSIG_OFFLOAD_KECCAK};
  zqsig_accel accel = honest;
  example e = make_example(ZQSIG_MLDSA_44, 0);
  e.mldsa.accel = &honest;
  CHECK(verify(&e) == ZQSIG_OK);
  e.mldsa.accel = &accel;
  memset(e.signature + e.params->challenge_bytes, 0, 3); /* z[0] = gamma1 */
  CHECK(verify(&e) == ZQSIG_INVALID_SIGNATURE && accel.permutations < honest.permutations / 2);
}

static uint8_t *totals;
static const uint8_t *new_totals;

static void change_totals(void) {
  memcpy(totals, new_totals, 4);
}

/* The tuned verifiers use the hints where they lie. Each change must end the work early. */
TEST(hints_that_change_after_their_check_are_refused) {
  static const uint8_t changes[][4] = {{1, 0, 0, 0}, {81, 81, 81, 81}};
  const example made = make_example(ZQSIG_MLDSA_44, 0);
  zqsig_accel honest = {.offload = ZQSIG_OFFLOAD_KECCAK};
  example e = snapshot(&made);
  e.mldsa.accel = &honest;
  CHECK(verify(&e) == ZQSIG_OK);
  for (size_t i = 0; i < COUNT(changes); i++) {
    zqsig_accel accel = {.offload = ZQSIG_OFFLOAD_KECCAK, .meanwhile = change_totals};
    e = snapshot(&made);
    e.mldsa.accel = &accel;
    totals = e.signature + e.params->signature_hints_offset + e.params->omega;
    new_totals = changes[i];
    CHECK(verify(&e) == ZQSIG_INVALID_SIGNATURE && accel.calls < honest.calls);
  }
}
