/* The checks of imported keys, and signing with keys that skipped them. An input is a
 * specimen's number, options, two bytes to sign, and edits. */
#include <string.h>

#include "bliss/der.h"
#include "bliss/steps.h"
#include "fuzz.h"
#include "kem_keys.h"
#include "schemes.h"

enum { KEY, EDITED_PARTS, PUBLIC_KEY = EDITED_PARTS };
enum { SMALL = 1, SIGN = 2 };

/* A key that is far out of range is rejected until the loop's limit, which takes seconds. */
enum { MOST_CHANGES_TO_SIGN = 8 };

typedef struct {
  bytes key;
  bytes sound;
  bytes public_key; /* of the sound key */
  bytes message;
  unsigned set;
  unsigned options;
} trial;

/* How many bytes differ from the sound key's, outside [from, to). */
static size_t changes(const trial *t, size_t from, size_t to) {
  if (t->key.size != t->sound.size) return SIZE_MAX;
  size_t count = 0;
  for (size_t i = 0; i < t->key.size; i++) {
    count += (i < from || i >= to) && t->key.data[i] != t->sound.data[i];
  }
  return count;
}

static bool should_sign(const trial *t) {
  return t->options & SIGN && changes(t, 0, 0) <= MOST_CHANGES_TO_SIGN;
}

static bool succeeded(zqsig_status status, const uint8_t *output, size_t size) {
  CHECK(status == ZQSIG_OK || all_zero(output, size));
  return status == ZQSIG_OK;
}

/* ---- ML-DSA: every byte but those of K follows from the others ---- */

static void try_mldsa(const trial *t, zqsig_mldsa_variant variant) {
  const size_t size = t->public_key.size;
  uint8_t *const derived = allocate(size);
  zqsig_mldsa mldsa = mldsa_for(t->set, variant, ZQSIG_MLDSA_CALL_KEYGEN);
  const bool accepted = succeeded(
      zqsig_mldsa_public_key(&mldsa, derived, size, t->key.data, t->key.size), derived, size);
  CHECK(accepted == (changes(t, 32, 64) == 0));
  CHECK(!accepted || same((bytes){derived, size}, t->public_key));
  if (!should_sign(t)) return;

  const zqsig_mldsa_message message = {.data = t->message.data, .data_bytes = t->message.size};
  const size_t length = ZQSIG_MLDSA_SIGNATURE_BYTES(t->set);
  uint8_t *const signature = allocate(length);
  mldsa = mldsa_for(t->set, variant, ZQSIG_MLDSA_CALL_SIGN);
  (void)succeeded(zqsig_mldsa_sign(&mldsa, signature, length, t->key.data, t->key.size, &message,
                                   zqsig_mldsa_deterministic, NULL),
                  signature, length);
  CHECK(!accepted ||
        zqsig_mldsa_verify(&mldsa, signature, length, derived, size, &message) == ZQSIG_OK);
}

/* ---- BLISS ---- */

static void try_bliss_public(const trial *t, const zqsig_bliss *bliss) {
  const zqsig_bliss_message message = {.hash = ZQSIG_SHA512};
  const bool accepted = zqsig_bliss_check_public_key(bliss, t->key.data, t->key.size) == ZQSIG_OK;
  CHECK(accepted || changes(t, 0, 0) > 0);
  CHECK(zqsig_bliss_verify(bliss, NULL, 0, t->key.data, t->key.size, &message) ==
        (accepted ? ZQSIG_INVALID_SIGNATURE : ZQSIG_BAD_KEY));
  if (!accepted) return;

  int16_t *const a = allocate(ZQ_BLISS_N * sizeof *a);
  uint8_t *const again = allocate(t->sound.size);
  CHECK(zq_bliss_unpack_public(a, t->key.data + ZQ_BLISS_PUBLIC_A_AT));
  for (size_t j = 0; j < ZQ_BLISS_N; j++) CHECK(a[j] >= 0 && a[j] < ZQ_BLISS_Q);
  zq_bliss_frame_public(zq_bliss_find_params(bliss->set), again);
  zq_bliss_pack_public(again + ZQ_BLISS_PUBLIC_A_AT, a);
  CHECK(same((bytes){again, t->sound.size}, t->key));
}

/* Only the set's number can change, and leave a sound key. */
static void try_bliss_private(const trial *t, const zqsig_bliss *bliss) {
  enum { SET_AT = 16 };
  const size_t size = t->public_key.size;
  uint8_t *const derived = allocate(size);
  const bool accepted = succeeded(
      zqsig_bliss_public_key(bliss, derived, size, t->key.data, t->key.size), derived, size);
  CHECK(accepted ? changes(t, SET_AT, SET_AT + 1) == 0 : changes(t, 0, 0) > 0);
  if (!should_sign(t)) return;

  const zqsig_bliss_message message = {
      .hash = ZQSIG_SHAKE256, .data = t->message.data, .data_bytes = t->message.size};
  const size_t room = ZQSIG_BLISS_MAX_SIGNATURE_BYTES(bliss->set);
  uint8_t *const signature = allocate(room);
  size_t length = 0;
  (void)succeeded(zqsig_bliss_sign(bliss, signature, room, &length, t->key.data, t->key.size,
                                   &message, zqsig_bliss_deterministic, NULL),
                  signature, room);
  CHECK(!accepted ||
        zqsig_bliss_verify(bliss, signature, length, derived, size, &message) == ZQSIG_OK);
}

static void try_bliss(const trial *t, bool is_public) {
  const zqsig_bliss_set named = zqsig_bliss_key_set(t->key.data, t->key.size);
  CHECK(named == t->set || changes(t, 0, 0) > 0);
  const zqsig_bliss_set set = named == ZQSIG_BLISS_NO_SET ? t->set : named;
  const zqsig_bliss bliss = bliss_for(set, ZQSIG_BLISS_WORKSPACE_BYTES(set));
  (is_public ? try_bliss_public : try_bliss_private)(t, &bliss);
}

/* ---- GLP: any coefficients in range make a key ---- */

static void try_glp_public(const trial *t, zqsig_glp_variant variant) {
  enum { P = 8383489 };
  bool in_range = t->key.size == t->sound.size;
  for (bytes rest = t->key; rest.size > 0;) in_range &= take_number(&rest, 3) < P;
  const zqsig_glp glp = glp_for(variant);
  CHECK(zqsig_glp_check_public_key(&glp, t->key.data, t->key.size) ==
        (in_range ? ZQSIG_OK : ZQSIG_BAD_KEY));
  CHECK(zqsig_glp_verify(&glp, NULL, 0, t->key.data, t->key.size, NULL, 0) ==
        (in_range ? ZQSIG_INVALID_SIGNATURE : ZQSIG_BAD_KEY));
}

/* Gives the public key and a signature, or zeros. */
static bytes try_glp_private(const trial *t, zqsig_glp_variant variant) {
  enum { SIZE = ZQSIG_GLP_PUBLIC_KEY_BYTES, LENGTH = ZQSIG_GLP_SIGNATURE_BYTES };
  const zqsig_glp glp = glp_for(variant);
  uint8_t *const derived = allocate(SIZE + LENGTH);
  uint8_t *const signature = derived + SIZE;
  const bool accepted =
      succeeded(zqsig_glp_public_key(&glp, derived, SIZE, t->key.data, t->key.size), derived, SIZE);
  CHECK(same((bytes){derived, SIZE}, t->public_key) == (changes(t, 0, 0) == 0));
  if (!(t->options & SIGN)) return (bytes){derived, SIZE};

  const zqsig_status status =
      zqsig_glp_sign(&glp, signature, LENGTH, t->key.data, t->key.size, t->message.data,
                     t->message.size, zqsig_glp_deterministic, NULL);
  CHECK(accepted == succeeded(status, signature, LENGTH));
  CHECK(!accepted || zqsig_glp_verify(&glp, signature, LENGTH, derived, SIZE, t->message.data,
                                      t->message.size) == ZQSIG_OK);
  return (bytes){derived, SIZE + LENGTH};
}

static void try_signature_key(const specimen *sound, unsigned options, bytes message, bytes edits) {
  const uint8_t *const scheme = sound->parts[SCHEME].data;
  const trial t = {.key = edited(sound, EDITED_PARTS, edits).parts[KEY],
                   .sound = sound->parts[KEY],
                   .public_key = sound->parts[PUBLIC_KEY],
                   .message = message,
                   .set = scheme[1],
                   .options = options};
  const bool is_public = same(t.sound, t.public_key);

  if (scheme[0] == MLDSA) {
    try_mldsa(&t, ZQSIG_MLDSA_PORTABLE);
    try_mldsa(&t, t.options & SMALL ? ZQSIG_MLDSA_SMALL : ZQSIG_MLDSA_DEFAULT);
  } else if (scheme[0] == BLISS) {
    try_bliss(&t, is_public);
  } else if (is_public) {
    try_glp_public(&t, ZQSIG_GLP_DEFAULT);
    try_glp_public(&t, ZQSIG_GLP_PORTABLE);
  } else {
    CHECK(same(try_glp_private(&t, ZQSIG_GLP_DEFAULT), try_glp_private(&t, ZQSIG_GLP_PORTABLE)));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  bytes input = {data, size};
  const specimen *const sound = specimen_at(take_number(&input, 1));
  const unsigned options = take_number(&input, 1);
  const bytes two = take_bytes(&input, 2);
  if (sound == NULL || two.size < 2) return USELESS;
  (sound->parts[SCHEME].data[0] == KEM ? try_kem : try_signature_key)(sound, options, two, input);
  free_all();
  return TRIED;
}
