/* Offline/online signing. */
#include <string.h>

#include "example.h"
#include "zqsig/online.h"

typedef struct {
  example e;
  zqsig_mldsa_prepared key;
  void *key_storage;
  zqsig_online_pool pool;
  uint8_t *storage;
  size_t each;
} signer;

static void prepare(signer *s) {
  CHECK(zqsig_mldsa_prepare_private(&s->e.mldsa, &s->key, s->key_storage,
                                    ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(s->e.mldsa.set),
                                    s->e.private_key, s->e.params->private_key_bytes) == ZQSIG_OK);
}

static signer *open_signer(zqsig_mldsa_set set, size_t room) {
  signer *const s = allocate(sizeof *s);
  const size_t bytes = ZQSIG_ONLINE_POOL_BYTES(set, room);
  *s = (signer){.e = make_example(set, 1),
                .key_storage = allocate(ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(set)),
                .storage = (uint8_t *)allocate(bytes + 1) + 1,
                .each = ZQSIG_ONLINE_POOL_BYTES(set, 1)};
  lend_exactly(&s->e, ZQSIG_MLDSA_CALL_SIGN_PREPARED, ZQSIG_MLDSA_PREPARED_WORKSPACE_BYTES(set));
  prepare(s);
  CHECK(zqsig_online_open(&s->e.mldsa, &s->pool, s->storage, bytes, &s->key) == ZQSIG_OK);
  return s;
}

static zqsig_status commit(signer *s) {
  return zqsig_online_commit(&s->e.mldsa, &s->pool, s->e.random);
}

static zqsig_status sign_online(signer *s) {
  return zqsig_online_sign(&s->e.mldsa, s->e.signature, s->e.params->signature_bytes, &s->pool,
                           &s->e.message, &s->e.attempts);
}

TEST(online_signatures_verify_and_each_attempt_destroys_a_commitment) {
  enum { ROOM = 3 };
  for (size_t set = 0; set < COUNT(all_sets); set++) {
    signer *const s = open_signer(all_sets[set], ROOM);
    CHECK(sign_online(s) == ZQSIG_POOL_EMPTY && s->e.attempts == 0);
    for (size_t made = 0, run_dry = 0, round = 0; made < 2 || run_dry < 1; round++) {
      CHECK(round < 40);
      while (zqsig_online_count(&s->pool) < ROOM) {
        fill_random(s->e.random, ZQSIG_MLDSA_RANDOM_BYTES);
        CHECK(commit(s) == ZQSIG_OK && all_zero(s->e.mldsa.workspace, s->e.mldsa.workspace_bytes));
      }
      CHECK(commit(s) == ZQSIG_POOL_FULL);
      const zqsig_status status = sign_online(s);
      const size_t left = zqsig_online_count(&s->pool);
      CHECK(s->e.attempts >= 1 && left == ROOM - s->e.attempts);
      CHECK(all_zero(s->storage + left * s->each, s->e.attempts * s->each));
      CHECK(all_zero(s->e.mldsa.workspace, s->e.mldsa.workspace_bytes));
      if (status == ZQSIG_OK) {
        CHECK(verify(&s->e) == ZQSIG_OK);
        memset(s->e.mldsa.workspace, 0, s->e.mldsa.workspace_bytes);
        made++;
      } else {
        CHECK(status == ZQSIG_POOL_EMPTY && left == 0);
        CHECK(all_zero(s->e.signature, s->e.params->signature_bytes));
        run_dry++;
      }
    }
    CHECK(commit(s) == ZQSIG_OK);
    zqsig_online_close(&s->pool);
    zqsig_online_close(&s->pool);
    CHECK(all_zero(s->storage, ROOM * s->each) && all_zero(&s->pool, sizeof s->pool));
    CHECK(sign_online(s) == ZQSIG_BAD_ARGUMENT && commit(s) == ZQSIG_BAD_ARGUMENT);
  }
}

TEST(a_dead_source_is_refused_and_a_constant_one_repeats_no_mask) {
  signer *const s = open_signer(ZQSIG_MLDSA_44, 2);
  uint8_t masks[4][32];
  for (size_t i = 0; i < COUNT(masks); i++) {
    CHECK(commit(s) == ZQSIG_OK);
    memcpy(masks[i], s->storage, sizeof masks[i]);
    (void)sign_online(s);
    CHECK(s->e.attempts == 1);
    for (size_t earlier = 0; earlier < i; earlier++) {
      CHECK(!same(masks[i], masks[earlier], sizeof masks[i]));
    }
  }
  CHECK(zqsig_online_commit(&s->e.mldsa, &s->pool, NULL) == ZQSIG_NO_RANDOMNESS);
  CHECK(zqsig_online_commit(&s->e.mldsa, &s->pool, zqsig_mldsa_deterministic) ==
        ZQSIG_NO_RANDOMNESS);
  memset(s->e.random, 0xFF, ZQSIG_MLDSA_RANDOM_BYTES);
  CHECK(commit(s) == ZQSIG_NO_RANDOMNESS && zqsig_online_count(&s->pool) == 0);
}

TEST(a_bad_call_costs_no_commitment) {
  signer *const s = open_signer(ZQSIG_MLDSA_44, 2);
  const example good = s->e;
  CHECK(commit(s) == ZQSIG_OK);
  s->e.message.context_bytes = 256;
  CHECK(sign_online(s) == ZQSIG_CONTEXT_TOO_LONG);
  s->e = good;
  s->e.mldsa.workspace_bytes--;
  CHECK(sign_online(s) == ZQSIG_WORKSPACE_TOO_SMALL && commit(s) == ZQSIG_WORKSPACE_TOO_SMALL);
  s->e = good;
  s->e.mldsa.variant = ZQSIG_MLDSA_SMALL;
  CHECK(sign_online(s) == ZQSIG_BAD_ARGUMENT);
  s->e = good;
  s->e.mldsa.set = ZQSIG_MLDSA_65;
  CHECK(sign_online(s) == ZQSIG_BAD_KEY);
  s->e = good;
  s->e.signature = NULL;
  CHECK(sign_online(s) == ZQSIG_BAD_ARGUMENT);
  s->e = good;

  signer copy = *s;
  CHECK(sign_online(&copy) == ZQSIG_BAD_ARGUMENT && zqsig_online_count(&copy.pool) == 0);
  CHECK(zqsig_online_open(&good.mldsa, &copy.pool, s->storage, s->each - 1, &s->key) ==
        ZQSIG_WORKSPACE_TOO_SMALL);

  CHECK(zqsig_mldsa_release(&good.mldsa, &s->key) == ZQSIG_OK);
  CHECK(sign_online(s) == ZQSIG_BAD_ARGUMENT);
  s->e.seed[0] ^= 1;
  CHECK(keygen(&s->e) == ZQSIG_OK);
  prepare(s);
  CHECK(sign_online(s) == ZQSIG_BAD_KEY && commit(s) == ZQSIG_BAD_KEY);
  CHECK(zqsig_online_count(&s->pool) == 1);
}
