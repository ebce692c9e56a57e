/* Tests of optimised builds without sanitizers. With the secrets marked undefined, Valgrind reports
 * any branch or address that depends on them. */
#include <pthread.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "example.h"
#include "zqsig/hash.h"
#include "zqsig/online.h"

static void classify(example *e) {
  const size_t secret_bytes = e->params->private_key_bytes - ZQ_MLDSA_PRIVATE_S1_OFFSET;
  VALGRIND_MAKE_MEM_UNDEFINED(e->seed, ZQSIG_MLDSA_SEED_BYTES);
  VALGRIND_MAKE_MEM_UNDEFINED(e->random, ZQSIG_MLDSA_RANDOM_BYTES);
  VALGRIND_MAKE_MEM_UNDEFINED(e->private_key + ZQ_MLDSA_PRIVATE_K_OFFSET, ZQ_MLDSA_K_BYTES);
  VALGRIND_MAKE_MEM_UNDEFINED(e->private_key + ZQ_MLDSA_PRIVATE_S1_OFFSET, secret_bytes);
}

TEST(constant_time) {
  CHECK(RUNNING_ON_VALGRIND);
  for (size_t s = 0; s < COUNT(all_sets); s++) {
    example e = make_example(all_sets[s], 0);
    classify(&e);
    CHECK(keygen(&e) == ZQSIG_OK && derive_public_key(&e) == ZQSIG_OK);
    for (size_t i = 0; i < 3; i++, e.message.data_bytes--) {
      CHECK(sign(&e) == ZQSIG_OK && verify(&e) == ZQSIG_OK);
    }
  }
}

TEST(constant_time_online) {
  const size_t key_bytes = ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(ZQSIG_MLDSA_44);
  const size_t pool_bytes = ZQSIG_ONLINE_POOL_BYTES(ZQSIG_MLDSA_44, 1);
  example e = make_example(ZQSIG_MLDSA_44, 0);
  zqsig_mldsa_prepared key;
  zqsig_online_pool pool;
  classify(&e);
  CHECK(zqsig_mldsa_prepare_private(&e.mldsa, &key, allocate(key_bytes), key_bytes, e.private_key,
                                    e.params->private_key_bytes) == ZQSIG_OK);
  CHECK(zqsig_online_open(&e.mldsa, &pool, allocate(pool_bytes), pool_bytes, &key) == ZQSIG_OK);
  for (zqsig_status status = ZQSIG_POOL_EMPTY; status == ZQSIG_POOL_EMPTY;) {
    CHECK(zqsig_online_commit(&e.mldsa, &pool, e.random) == ZQSIG_OK);
    status = zqsig_online_sign(&e.mldsa, e.signature, e.params->signature_bytes, &pool, &e.message,
                               NULL);
  }
  CHECK(verify(&e) == ZQSIG_OK);
}

/* Shows that the check above can fail: verification takes its key as public. */
TEST(planted_leak) {
  example e = make_example(ZQSIG_MLDSA_44, 0);
  VALGRIND_MAKE_MEM_UNDEFINED(e.public_key, ZQ_MLDSA_RHO_BYTES);
  CHECK(verify(&e) == ZQSIG_OK);
}

/* An operation runs on a stack of our own, which is copied before anything else can overwrite it.
 */
enum { STACK_BYTES = 1 << 16, PAINT = 0xC5 };

static _Alignas(4096) uint8_t stack[2 * STACK_BYTES];
static uint8_t residue[STACK_BYTES];
static zqsig_status (*operation)(example *);

static void *run_and_copy(void *e) {
  const volatile uint8_t *const top = __builtin_frame_address(0);
  CHECK(operation(e) == ZQSIG_OK);
  for (size_t i = 0; i < STACK_BYTES; i++) {
    residue[i] = *(top - 1 - i);
  }
  return NULL;
}

static void run_on_painted_stack(example *e) {
  pthread_t thread;
  pthread_attr_t attributes;
  memset(stack, PAINT, sizeof stack);
  CHECK(pthread_attr_init(&attributes) == 0);
  CHECK(pthread_attr_setstack(&attributes, stack, sizeof stack) == 0);
  CHECK(pthread_create(&thread, &attributes, run_and_copy, e) == 0);
  CHECK(pthread_join(thread, NULL) == 0 && pthread_attr_destroy(&attributes) == 0);
}

static zqsig_status hash_seed(example *e) {
  return zqsig_hash_digest(NULL, ZQSIG_SHA512, e->signature, 64, e->seed, ZQSIG_MLDSA_SEED_BYTES);
}

static zqsig_status sign_fixed_mu(example *e) {
  static const uint8_t mu[ZQSIG_MLDSA_MU_BYTES];
  e->message = (zqsig_mldsa_message){.form = ZQSIG_MLDSA_MU, .data = mu, .data_bytes = sizeof mu};
  return sign(e);
}

TEST(the_stack_keeps_no_secret) {
  zqsig_status (*const operations[])(example *) = {keygen, derive_public_key, sign_fixed_mu,
                                                   hash_seed};
  static uint8_t first_residue[STACK_BYTES];
  example e = make_example(ZQSIG_MLDSA_87, 0);
  for (size_t i = 0; i < COUNT(operations); i++) {
    operation = operations[i];
    for (size_t key = 0; key < 2; key++) {
      memcpy(first_residue, residue, sizeof residue);
      fill_random(e.seed, ZQSIG_MLDSA_SEED_BYTES);
      CHECK(keygen(&e) == ZQSIG_OK);
      run_on_painted_stack(&e);
    }
    size_t differing = 0;
    size_t depth = 0;
    for (size_t at = 0; at < STACK_BYTES; at++) {
      differing += residue[at] != first_residue[at];
      depth = residue[at] == PAINT ? depth : at;
    }
    CHECK(differing <= sizeof e.attempts); /* the one thing that may differ, and it is public */
    CHECK(depth > 1024 && depth < 4096);   /* the documented need */
  }
}
