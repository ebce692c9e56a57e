/* On a bare core: what the calls that handle secrets leave on the stack. */
#include "example.h"

enum { DEPTH = 6144, PAINT = 0xC5 };

/* Static, so that no register holds the round, to be pushed by the library. */
static example e;
static zqsig_status (*operation)(example *);
static uint8_t residues[2][DEPTH];
static volatile size_t round_number;

static __attribute__((noinline)) void run_on_painted_stack(void) {
  volatile uint8_t *top = NULL;
  __asm__ volatile("mov %0, sp" : "=r"(top));
  for (size_t i = 1; i <= DEPTH; i++) {
    *(top - i) = PAINT;
  }
  CHECK(operation(&e) == ZQSIG_OK);
  for (size_t i = 1; i <= DEPTH; i++) {
    residues[round_number][i - 1] = *(top - i);
  }
}

TEST(no_variant_leaves_a_secret_on_the_stack) {
  static zqsig_status (*const operations[])(example *) = {keygen, derive_public_key, sign};
  static const uint8_t mu[ZQSIG_MLDSA_MU_BYTES];
  variant_under_test = ZQSIG_MLDSA_PORTABLE; /* whose workspace serves all */
  for (size_t s = 0; s < 2; s++) {
    e = make_example(all_sets[s], 0);
    e.message = (zqsig_mldsa_message){.form = ZQSIG_MLDSA_MU, .data = mu, .data_bytes = sizeof mu};
    for (size_t i = 0; i < 3 * COUNT(operations); i++) {
      e.mldsa.variant = (zqsig_mldsa_variant)(i % 3);
      operation = operations[i / 3];
      for (round_number = 0; round_number < 2; round_number++) {
        fill_random(e.seed, ZQSIG_MLDSA_SEED_BYTES);
        CHECK(keygen(&e) == ZQSIG_OK);
        run_on_painted_stack();
      }
      size_t differing = 0;
      for (size_t at = 0; at < DEPTH; at++) {
        differing += residues[0][at] != residues[1][at];
        CHECK(at < 4096 || residues[0][at] == PAINT); /* the documented need */
      }
      CHECK(differing <= 1); /* the number of attempts, which is public */
    }
  }
  variant_under_test = ZQSIG_MLDSA_DEFAULT;
}
