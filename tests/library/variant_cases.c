/* Whole operations: the variants against one another, and keys used from read-only memory. */
#include <string.h>

#include "example.h"
#include "forgeries.h"
#include "mldsa/packing.h"

static const zqsig_mldsa_variant variants[] = {ZQSIG_MLDSA_PORTABLE, ZQSIG_MLDSA_DEFAULT,
                                               ZQSIG_MLDSA_SMALL};

static example in_variant(const example *made, zqsig_mldsa_variant variant, zqsig_mldsa_call call) {
  example e = snapshot(made);
  e.mldsa.variant = variant;
  lend_exactly(&e, call, ZQSIG_MLDSA_WORKSPACE_BYTES(e.mldsa.set));
  return e;
}

TEST(every_variant_gives_the_same_bytes_from_unaligned_buffers) {
  for (size_t s = 0; s < COUNT(all_sets); s++) {
    example unaligned = make_example(all_sets[s], s + 1);
    const example made = snapshot(&unaligned);
    for (size_t v = 0; v < COUNT(variants); v++) {
      unaligned.mldsa = in_variant(&made, variants[v], ZQSIG_MLDSA_CALL_SIGN).mldsa;
      CHECK(keygen(&unaligned) == ZQSIG_OK && derive_public_key(&unaligned) == ZQSIG_OK);
      CHECK(sign(&unaligned) == ZQSIG_OK && same_outputs(&unaligned, &made));
      CHECK(verify(&unaligned) == ZQSIG_OK);
      unaligned.signature[100] ^= 1;
      CHECK(verify(&unaligned) == ZQSIG_INVALID_SIGNATURE);
    }
  }
}

/* With one polynomial of t0 at its extremes, c t0 is too large in one attempt of twenty that get so
 * far, and the hints too many in one of five. True keys do either far more seldom. */
TEST(every_variant_rejects_the_same_attempts) {
  example made = make_example(ZQSIG_MLDSA_44, 0);
  zq_poly t0;
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    t0.at[i] = next_random() >> 31 ? ZQ_MLDSA_T0_TOP : 1 - ZQ_MLDSA_T0_TOP;
  }
  zq_pack_signed(made.private_key + made.params->private_t0_offset + ZQ_MLDSA_T0_BYTES, &t0,
                 ZQ_MLDSA_D, ZQ_MLDSA_T0_TOP);
  example each[COUNT(variants)];
  for (size_t v = 0; v < COUNT(variants); v++) {
    each[v] = in_variant(&made, variants[v], ZQSIG_MLDSA_CALL_SIGN);
  }
  size_t with_every_hint = 0;
  for (size_t i = 0; i < 150; i++) {
    fill_random(made.random, ZQSIG_MLDSA_RANDOM_BYTES);
    for (size_t v = 0; v < COUNT(variants); v++) {
      CHECK(sign(&each[v]) == ZQSIG_OK && same_outputs(&each[v], &each[0]));
    }
    with_every_hint += each[0].signature[made.params->signature_bytes - 1] == made.params->omega;
  }
  CHECK(with_every_hint > 0);
}

TEST(a_verifier_refuses_each_forgery) {
  for (size_t s = 0; s < COUNT(all_sets); s++) {
    check_forgeries(make_example(all_sets[s], 0));
  }
}

/* Gives a copy of a prepared key's storage, and destroys the original. */
static uint8_t *prepare_and_copy(const example *e, bool is_private, size_t bytes) {
  zqsig_mldsa_prepared key;
  void *const storage = allocate(bytes);
  CHECK((is_private ? zqsig_mldsa_prepare_private(&e->mldsa, &key, storage, bytes, e->private_key,
                                                  e->params->private_key_bytes)
                    : zqsig_mldsa_prepare_public(&e->mldsa, &key, storage, bytes, e->public_key,
                                                 e->params->public_key_bytes)) == ZQSIG_OK);
  uint8_t *const copy = memcpy(allocate(bytes), storage, bytes);
  CHECK(zqsig_mldsa_release(&e->mldsa, &key) == ZQSIG_OK && all_zero(storage, bytes));
  return copy;
}

TEST(a_prepared_key_is_the_same_in_every_variant_and_works_from_a_copy) {
  for (size_t i = 0; i < 2 * COUNT(all_sets); i++) {
    const example made = make_example(all_sets[i / 2], 0);
    const bool is_private = i % 2 == 0;
    const size_t bytes = is_private ? ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(made.mldsa.set)
                                    : ZQSIG_MLDSA_PREPARED_PUBLIC_BYTES(made.mldsa.set);
    const uint8_t *const flash = prepare_and_copy(&made, is_private, bytes);
    for (size_t v = 0; v < COUNT(variants); v++) {
      const example e =
          in_variant(&made, variants[v],
                     is_private ? ZQSIG_MLDSA_CALL_SIGN_PREPARED : ZQSIG_MLDSA_CALL_VERIFY);
      const size_t length = e.params->signature_bytes;
      zqsig_mldsa_prepared key;
      CHECK(zqsig_mldsa_attach(&e.mldsa, &key, flash, bytes) == ZQSIG_OK);
      CHECK((is_private ? zqsig_mldsa_sign_prepared(&e.mldsa, e.signature, length, &key, &e.message,
                                                    e.random, NULL)
                        : zqsig_mldsa_verify_prepared(&e.mldsa, e.signature, length, &key,
                                                      &e.message)) == ZQSIG_OK);
      CHECK(same_outputs(&e, &made) && zqsig_mldsa_release(&e.mldsa, &key) == ZQSIG_OK);
      CHECK(same(flash, prepare_and_copy(&e, is_private, bytes), bytes));
    }
  }
}

TEST(a_copy_that_is_cut_short_erased_or_of_another_set_is_refused) {
  const size_t bytes = ZQSIG_MLDSA_PREPARED_PUBLIC_BYTES(ZQSIG_MLDSA_44);
  const example e = make_example(ZQSIG_MLDSA_44, 0);
  const zqsig_mldsa other = {.set = ZQSIG_MLDSA_65};
  uint8_t *const flash = prepare_and_copy(&e, false, bytes);
  zqsig_mldsa_prepared key;
  CHECK(zqsig_mldsa_attach(&e.mldsa, NULL, flash, bytes) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_attach(&e.mldsa, &key, NULL, bytes) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_attach(&e.mldsa, &key, flash + 4, bytes) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_attach(&e.mldsa, &key, flash, bytes - 1) == ZQSIG_BAD_KEY);
  CHECK(zqsig_mldsa_attach(&other, &key, flash, bytes) == ZQSIG_BAD_KEY);
  CHECK(zqsig_mldsa_attach(&e.mldsa, &key, flash, bytes) == ZQSIG_OK);
  CHECK(zqsig_mldsa_attach(NULL, &key, flash, bytes) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_mldsa_attach(&e.mldsa, &key, flash, bytes + 1) == ZQSIG_BAD_KEY);
  for (size_t back = 1; back <= 8; back++) { /* the set and the kind */
    flash[bytes - back] ^= 1;
    CHECK(zqsig_mldsa_attach(&e.mldsa, &key, flash, bytes) == ZQSIG_BAD_KEY);
    CHECK(all_zero(&key, sizeof key));
    flash[bytes - back] ^= 1;
  }
}
