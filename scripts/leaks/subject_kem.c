#include "subject.h"
#include "zqsig/kem.h"

#define LARGEST ZQSIG_NEWHOPE_1024

static _Alignas(ZQSIG_KEM_ALIGNMENT) uint8_t workspace[ZQSIG_KEM_WORKSPACE_BYTES(LARGEST)];
static uint8_t public_key[ZQSIG_KEM_PUBLIC_KEY_BYTES(LARGEST)];
static uint8_t private_key[ZQSIG_KEM_PRIVATE_KEY_BYTES(LARGEST)];
static uint8_t ciphertext[ZQSIG_KEM_CIPHERTEXT_BYTES(LARGEST)];
static uint8_t sent[ZQSIG_KEM_SHARED_SECRET_BYTES];
static uint8_t received[ZQSIG_KEM_SHARED_SECRET_BYTES];

#define PUBLIC_KEY public_key, ZQSIG_KEM_PUBLIC_KEY_BYTES(kem.set)
#define PRIVATE_KEY private_key, ZQSIG_KEM_PRIVATE_KEY_BYTES(kem.set)
#define CIPHERTEXT ciphertext, ZQSIG_KEM_CIPHERTEXT_BYTES(kem.set)

/* Later runs get the first one's public key beside a secret of their own. So the first accepts its
 * ciphertext and the others reject theirs, and each prints which. */
void run_kem(const job *work, const secret *given, bool first) {
  const zqsig_kem kem = {.set = (zqsig_kem_set)work->set,
                         .variant = (zqsig_kem_variant)work->variant,
                         .workspace = workspace,
                         .workspace_bytes = sizeof workspace};
  _Static_assert(sizeof *given == ZQSIG_KEM_SEED_BYTES, "both fields make the seed");
  TRACED("keygen", zqsig_kem_keygen(&kem, PUBLIC_KEY, PRIVATE_KEY, (const uint8_t *)given));
  TRACED("check", zqsig_kem_public_key(&kem, PUBLIC_KEY, PRIVATE_KEY));
  TRACED("encapsulate", zqsig_kem_encapsulate(&kem, sent, CIPHERTEXT, PUBLIC_KEY, given->random));
  TRACED("decapsulate", zqsig_kem_decapsulate(&kem, received, CIPHERTEXT, PRIVATE_KEY));
  bool agree = true;
  for (size_t i = 0; i < sizeof sent; i++) agree = agree && sent[i] == received[i];
  zq_bare_print(agree ? "accepted " : "rejected ");
}
