/* Exits with 0 if what each call leaves on the stack is the same for two secrets. */
#include "../support/painted_stack.h"
#include "zqsig/glp.h"

static uint64_t workspace[ZQSIG_GLP_WORKSPACE_BYTES / 8];
static zqsig_glp glp = {.workspace = workspace, .workspace_bytes = sizeof workspace};
static uint8_t public_key[ZQSIG_GLP_PUBLIC_KEY_BYTES];
static uint8_t private_key[ZQSIG_GLP_PRIVATE_KEY_BYTES];
static uint8_t signature[ZQSIG_GLP_SIGNATURE_BYTES];
static uint8_t seed[ZQSIG_GLP_SEED_BYTES];
static volatile int operation;
static volatile int failures;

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
  failures += differing_bytes() > (operation == 2 ? 1U : 0U); /* the attempts are public */
  failures += depth_reached() > 4096;                         /* the documented need */
  failures += depth_reached() < 1024; /* or else this looks in the wrong place */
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
        keep_residue();
      }
      compare_residues();
    }
  }
  return failures;
}
