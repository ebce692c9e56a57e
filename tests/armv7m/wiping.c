/* Hashes and BLISS wipe less stack on a Cortex-M than elsewhere. Is it enough? The exit status
 * counts the calls that went deeper than their wipe, and the output has a dot for each call. */
#include <stdbool.h>
#include <stdint.h>

#include "bare.h"
#include "zqsig/bliss.h"

enum { DEPTH_WORDS = 1024, WIPE_WORDS = 256, WIPER_WORDS = 8, PAINT = 0x5C5C5C5C };

static _Alignas(
    ZQSIG_BLISS_ALIGNMENT) uint8_t workspace[ZQSIG_BLISS_WORKSPACE_BYTES(ZQSIG_BLISS_I)];
static uint8_t public_key[ZQSIG_BLISS_PUBLIC_KEY_BYTES(ZQSIG_BLISS_I)];
static uint8_t private_key[ZQSIG_BLISS_PRIVATE_KEY_BYTES(ZQSIG_BLISS_I)];
static uint8_t out[ZQSIG_BLISS_MAX_SIGNATURE_BYTES(ZQSIG_BLISS_I)];
static const uint8_t secret[200] = {1};
static zqsig_bliss bliss = {
    .set = ZQSIG_BLISS_I, .workspace = workspace, .workspace_bytes = sizeof workspace};
static zqsig_hash_id hash;
static zqsig_accel *accel;

static zqsig_status digest(void) {
  return zqsig_hash_digest(accel, hash, out, zqsig_hash_bytes(hash), secret, sizeof secret);
}

static zqsig_status keygen(void) {
  return zqsig_bliss_keygen(&bliss, public_key, sizeof public_key, private_key, sizeof private_key,
                            secret);
}

static zqsig_status derive_public_key(void) {
  return zqsig_bliss_public_key(&bliss, public_key, sizeof public_key, private_key,
                                sizeof private_key);
}

/* From a digest, so that no hash's wipe lies below the signer's. */
static zqsig_status sign(void) {
  const zqsig_bliss_message message = {ZQSIG_BLISS_DIGEST, hash, secret, zqsig_hash_bytes(hash)};
  size_t bytes = 0;
  return zqsig_bliss_sign(&bliss, out, sizeof out, &bytes, private_key, sizeof private_key,
                          &message, secret, NULL);
}

/* The deepest stack that was touched must be the far end of a run of zeros. */
static __attribute__((noinline)) bool outruns_its_wipe(zqsig_status (*operation)(void)) {
  volatile uint32_t *top = NULL;
  __asm__ volatile("mov %0, sp" : "=r"(top));
  volatile uint32_t *word = top - DEPTH_WORDS;
  for (size_t i = 0; i < DEPTH_WORDS; i++) {
    word[i] = PAINT;
  }
  uint32_t left = operation() != ZQSIG_OK;
  while (*word == PAINT) {
    word++;
  }
  for (size_t i = WIPER_WORDS; i < WIPE_WORDS; i++) {
    left |= word[i];
  }
  zq_bare_print(left != 0 ? "x" : ".");
  return left != 0;
}

int main(void) {
  int failures = 0;
  for (int plain = 0; plain < 2; plain++) {
    accel = plain ? zqsig_accel_portable() : NULL;
    bliss.variant = plain ? ZQSIG_BLISS_PORTABLE : ZQSIG_BLISS_DEFAULT;
    failures += outruns_its_wipe(keygen);
    failures += outruns_its_wipe(derive_public_key);
    static const zqsig_hash_id hashes[] = {ZQSIG_SHA256, ZQSIG_SHA512, ZQSIG_SHAKE256};
    for (size_t i = 0; i < sizeof hashes / sizeof *hashes; i++) {
      hash = hashes[i];
      failures += outruns_its_wipe(digest);
      failures += outruns_its_wipe(sign);
    }
  }
  return failures;
}
