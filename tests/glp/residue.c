/* On the host or a bare core: exits with 0 if what each call leaves on the stack is the same for
 * two secrets. All is static, so that no register that the library saves can differ. */
#include "zqsig/glp.h"

enum { DEPTH = 8192, PAINT = 0xC5 };

static uint64_t workspace[ZQSIG_GLP_WORKSPACE_BYTES / 8];
static zqsig_glp glp = {.workspace = workspace, .workspace_bytes = sizeof workspace};
static uint8_t public_key[ZQSIG_GLP_PUBLIC_KEY_BYTES];
static uint8_t private_key[ZQSIG_GLP_PRIVATE_KEY_BYTES];
static uint8_t signature[ZQSIG_GLP_SIGNATURE_BYTES];
static uint8_t seed[ZQSIG_GLP_SEED_BYTES];
static uint8_t residues[2][DEPTH];
static volatile size_t secret_number;
static volatile int operation;
static volatile int failures;

static __attribute__((noinline)) void copy_and_paint_stack(void) {
  uint8_t below[DEPTH];
  __asm__ volatile("" : "=m"(below)); /* it has a value: whatever was left there */
  for (size_t i = 0; i < DEPTH; i++) {
    volatile uint8_t *byte = below + i;
    residues[secret_number][i] = *byte;
    *byte = PAINT;
  }
}

static __attribute__((noinline)) void run(int which) {
  const zqsig_status status = which == 0 ? zqsig_glp_keygen(&glp, public_key, sizeof public_key,
                                                            private_key, sizeof private_key, seed)
                              : which == 1
                                  ? zqsig_glp_public_key(&glp, public_key, sizeof public_key,
                                                         private_key, sizeof private_key)
                                  : zqsig_glp_sign(&glp, signature, sizeof signature, private_key,
                                                   sizeof private_key, NULL, 0, seed, NULL);
  failures += status != ZQSIG_OK;
}

static __attribute__((noinline)) void compare_residues(void) {
  size_t differing = 0;
  for (size_t i = 0; i < DEPTH; i++) differing += residues[0][i] != residues[1][i];
  failures += differing > (operation == 2 ? 1U : 0U); /* the number of attempts is public */
  failures += residues[0][DEPTH / 2 - 1] != PAINT;    /* the documented need */
  failures += residues[0][DEPTH - 1024] == PAINT;     /* or else this looks in the wrong place */
}

int main(void) {
  for (; glp.variant <= ZQSIG_GLP_PORTABLE; glp.variant++) {
    for (operation = 0; operation < 3; operation++) {
      for (secret_number = 0; secret_number < 2; secret_number++) {
        seed[0]++;
        run(0);
        copy_and_paint_stack();
        run(operation);
        copy_and_paint_stack();
      }
      compare_residues();
    }
  }
  return failures;
}
