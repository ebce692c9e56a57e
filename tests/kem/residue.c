/* Exits with 0 if what each call leaves on the stack is the same for two secrets. The second one's
 * ciphertext is rejected, and that must not show either. */
#include "../support/painted_stack.h"
#include "zqsig/kem.h"

#define LARGEST ZQSIG_NEWHOPE_1024

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
enum { DEFAULT_STACK_BYTES = 640 };
#else
enum { DEFAULT_STACK_BYTES = 4096 };
#endif

enum { KEYGEN, ENCAPSULATE, DECAPSULATE };

static uint64_t workspace[ZQSIG_KEM_WORKSPACE_BYTES(LARGEST) / 8];
static zqsig_kem kem = {.workspace = workspace, .workspace_bytes = sizeof workspace};
static uint8_t public_key[ZQSIG_KEM_PUBLIC_KEY_BYTES(LARGEST)];
static uint8_t private_key[ZQSIG_KEM_PRIVATE_KEY_BYTES(LARGEST)];
static uint8_t ciphertext[ZQSIG_KEM_CIPHERTEXT_BYTES(LARGEST)];
static uint8_t shared[ZQSIG_KEM_SHARED_SECRET_BYTES];
static uint8_t seed[ZQSIG_KEM_SEED_BYTES];
static volatile int operation;
static volatile int failures;

static __attribute__((noinline)) void run(int which) {
  const size_t public_bytes = ZQSIG_KEM_PUBLIC_KEY_BYTES(kem.set);
  const size_t private_bytes = ZQSIG_KEM_PRIVATE_KEY_BYTES(kem.set);
  const size_t bytes = ZQSIG_KEM_CIPHERTEXT_BYTES(kem.set);
  const zqsig_status status =
      which == KEYGEN
          ? zqsig_kem_keygen(&kem, public_key, public_bytes, private_key, private_bytes, seed)
      : which == ENCAPSULATE
          ? zqsig_kem_encapsulate(&kem, shared, ciphertext, bytes, public_key, public_bytes, seed)
          : zqsig_kem_decapsulate(&kem, shared, ciphertext, bytes, private_key, private_bytes);
  failures += status != ZQSIG_OK;
}

static __attribute__((noinline)) void change_secret(void) {
  seed[0]++;
  seed[ZQSIG_KEM_SEED_BYTES - 1]++;
  run(KEYGEN);
  if (operation == DECAPSULATE) run(ENCAPSULATE);
  ciphertext[0] ^= (uint8_t)secret_number;
}

static __attribute__((noinline)) void compare_residues(void) {
  const size_t documented = kem.variant == ZQSIG_KEM_DEFAULT ? DEFAULT_STACK_BYTES : 4096;
  failures += differing_bytes() > 0 || depth_reached() > documented;
  failures += depth_reached() < 256; /* or else this looks in the wrong place */
}

int main(void) {
  for (kem.set = ZQSIG_MLKEM_512; kem.set <= LARGEST; kem.set++) {
    for (kem.variant = ZQSIG_KEM_DEFAULT; kem.variant <= ZQSIG_KEM_PORTABLE; kem.variant++) {
      for (operation = KEYGEN; operation <= DECAPSULATE; operation++) {
        for (secret_number = 0; secret_number < 2; secret_number++) {
          change_secret();
          copy_and_paint_stack();
          run(operation);
          copy_and_paint_stack();
          keep_residue();
        }
        compare_residues();
      }
    }
  }
  return failures;
}
