#include "subject.h"
#include "zqsig/bliss.h"

#define LARGEST ZQSIG_BLISS_IV

static _Alignas(8) uint8_t workspace[ZQSIG_BLISS_WORKSPACE_BYTES(LARGEST)];
static uint8_t public_key[ZQSIG_BLISS_PUBLIC_KEY_BYTES(LARGEST)];
static uint8_t private_key[ZQSIG_BLISS_PRIVATE_KEY_BYTES(LARGEST)];
static uint8_t signature[ZQSIG_BLISS_MAX_SIGNATURE_BYTES(LARGEST)];

#define PUBLIC_KEY public_key, ZQSIG_BLISS_PUBLIC_KEY_BYTES(bliss.set)
#define PRIVATE_KEY private_key, ZQSIG_BLISS_PRIVATE_KEY_BYTES(bliss.set)

/* The whole private key differs between runs, its public polynomial too. */
void run_bliss(const job *work, const secret *given, bool first) {
  const zqsig_bliss bliss = {
      .set = (zqsig_bliss_set)work->set,
      .variant = (zqsig_bliss_variant)work->variant,
      .sampler = zqsig_bliss_leaky_sampler((zqsig_bliss_sampler_id)work->method),
      .workspace = workspace,
      .workspace_bytes = sizeof workspace};
  const zqsig_bliss_message message = {
      .hash = (zqsig_hash_id)work->hash, .data = (const uint8_t *)"public", .data_bytes = 6};
  size_t bytes = 0;
  uint32_t attempts = 0;

  if (bliss.sampler == NULL) {
    TRACED("keygen", zqsig_bliss_keygen(&bliss, PUBLIC_KEY, PRIVATE_KEY, given->seed));
  }
  require(zqsig_bliss_keygen(&bliss, PUBLIC_KEY, PRIVATE_KEY, given->seed));
  if (bliss.sampler == NULL) {
    TRACED("check", zqsig_bliss_public_key(&bliss, PUBLIC_KEY, PRIVATE_KEY));
  }
  TRACED("sign", zqsig_bliss_sign(&bliss, signature, sizeof signature, &bytes, PRIVATE_KEY,
                                  &message, given->random, &attempts));
  if (first) {
    require(zqsig_bliss_verify(&bliss, signature, bytes, PUBLIC_KEY, &message));
    zq_bare_print_number((int32_t)attempts);
  }
}
