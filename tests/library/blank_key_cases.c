/* No call signs with a key that is erased, wiped, half written or out of range. */
#include <string.h>

#include "example.h"
#include "mock_accel.h"
#include "zqsig/online.h"

static const uint8_t blanks[] = {0xFF, 0x00};

static void check_refused(example *e) {
  static const unsigned settings[] = {ZQSIG_OFFLOAD_NTT, ZQSIG_OFFLOAD_KECCAK, ZQSIG_OFFLOAD_FULL};
  static _Alignas(8) uint8_t storage[ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(ZQSIG_MLDSA_87)];
  zqsig_mldsa_prepared prepared;
  for (size_t i = 0; i <= COUNT(settings); i++) {
    zqsig_accel accel = {.offload = settings[i % COUNT(settings)]};
    e->mldsa.accel = i < COUNT(settings) ? &accel : NULL;
    e->signature[0] = 1;
    CHECK(sign(e) == ZQSIG_BAD_KEY && all_zero(e->signature, e->params->signature_bytes));
    CHECK(derive_public_key(e) == ZQSIG_BAD_KEY);
    CHECK(zqsig_mldsa_prepare_private(&e->mldsa, &prepared, storage, sizeof storage, e->private_key,
                                      e->params->private_key_bytes) == ZQSIG_BAD_KEY);
    CHECK(accel.calls == 0);
  }
  e->mldsa.accel = NULL;
}

TEST(a_key_with_a_blank_part_never_signs) {
  for (size_t s = 0; s < COUNT(all_sets); s++) {
    example e = make_example(all_sets[s], s);
    const example sound = snapshot(&e);
    const size_t bytes = e.params->private_key_bytes;
    for (size_t i = 0; i < COUNT(blanks); i++) {
      memset(e.private_key, blanks[i], bytes);
      check_refused(&e);
      for (size_t at = 0; at < bytes; at += 32) {
        memcpy(e.private_key, sound.private_key, bytes);
        memset(e.private_key + at, blanks[i], 32);
        check_refused(&e);
      }
    }
  }
}

static void set_field(uint8_t *fields, size_t index, unsigned bits, unsigned value) {
  for (size_t at = index * bits; at < (index + 1) * bits; at++, value >>= 1) {
    fields[at / 8] = (uint8_t)((fields[at / 8] & ~(1U << at % 8)) | (value & 1) << at % 8);
  }
}

TEST(a_key_with_one_coefficient_out_of_range_never_signs) {
  for (size_t s = 0; s < COUNT(all_sets); s++) {
    example e = make_example(all_sets[s], 0);
    const unsigned bits = e.params->s_bits, eta = e.params->eta;
    CHECK(eta == 2 || eta == 4);
    uint8_t *const fields = e.private_key + ZQ_MLDSA_PRIVATE_S1_OFFSET;
    for (size_t i = 0; i < (size_t)ZQ_MLDSA_N * (e.params->k + e.params->l); i++) {
      for (unsigned value = 2 * eta + 1; value < 1U << bits; value++) {
        set_field(fields, i, bits, value);
        CHECK(sign(&e) == ZQSIG_BAD_KEY);
      }
      set_field(fields, i, bits, next_random() % (2 * eta + 1));
    }
    CHECK(sign(&e) == ZQSIG_OK);
    set_field(fields, 0, bits, 2 * eta + 1);
    check_refused(&e);
  }
}

TEST(a_prepared_key_with_a_blank_part_never_signs) {
  enum { BYTES = ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(ZQSIG_MLDSA_44), LABEL_BYTES = 72 };
  enum { POOL_BYTES = ZQSIG_ONLINE_POOL_BYTES(ZQSIG_MLDSA_44, 2) };
  example e = make_example(ZQSIG_MLDSA_44, 0);
  uint8_t *const storage = allocate(BYTES), *const copy = allocate(BYTES);
  zqsig_mldsa_prepared key, attached;
  zqsig_online_pool pool;
  CHECK(zqsig_mldsa_prepare_private(&e.mldsa, &key, storage, BYTES, e.private_key,
                                    e.params->private_key_bytes) == ZQSIG_OK);
  for (size_t at = 0; at < BYTES - LABEL_BYTES; at += 32) {
    memset((uint8_t *)memcpy(copy, storage, BYTES) + at, 0xFF, 32);
    CHECK(zqsig_mldsa_attach(&e.mldsa, &attached, copy, BYTES) == ZQSIG_BAD_KEY);
  }
  CHECK(zqsig_online_open(&e.mldsa, &pool, allocate(POOL_BYTES), POOL_BYTES, &key) == ZQSIG_OK);
  CHECK(zqsig_online_commit(&e.mldsa, &pool, e.random) == ZQSIG_OK);

  memset(storage, 0xFF, BYTES); /* while it is in use */
  const size_t bytes = e.params->signature_bytes;
  CHECK(zqsig_mldsa_sign_prepared(&e.mldsa, e.signature, bytes, &key, &e.message, e.random, NULL) ==
        ZQSIG_BAD_KEY);
  CHECK(zqsig_online_commit(&e.mldsa, &pool, e.random) == ZQSIG_BAD_KEY);
  CHECK(zqsig_online_sign(&e.mldsa, e.signature, bytes, &pool, &e.message, NULL) == ZQSIG_BAD_KEY);
}
