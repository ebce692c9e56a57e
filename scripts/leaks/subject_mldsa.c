#include "subject.h"
#include "zqsig/mldsa.h"
#include "zqsig/online.h"

#define LARGEST ZQSIG_MLDSA_87

enum { PLAIN, PREPARED, ONLINE };

static _Alignas(8) uint8_t workspace[ZQSIG_MLDSA_WORKSPACE_BYTES(LARGEST)];
static _Alignas(8) uint8_t storage[ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(LARGEST)];
static _Alignas(8) uint8_t commitments[ZQSIG_ONLINE_POOL_BYTES(LARGEST, 1)];
static uint8_t public_key[ZQSIG_MLDSA_PUBLIC_KEY_BYTES(LARGEST)];
static uint8_t private_key[ZQSIG_MLDSA_PRIVATE_KEY_BYTES(LARGEST)];
static uint8_t signature[ZQSIG_MLDSA_SIGNATURE_BYTES(LARGEST)];
static const zqsig_mldsa_message message = {.data = (const uint8_t *)"public", .data_bytes = 6};
static zqsig_mldsa mldsa = {.workspace = workspace, .workspace_bytes = sizeof workspace};
static uint32_t attempts;

#define PUBLIC_KEY public_key, ZQSIG_MLDSA_PUBLIC_KEY_BYTES(mldsa.set)
#define PRIVATE_KEY private_key, ZQSIG_MLDSA_PRIVATE_KEY_BYTES(mldsa.set)
#define SIGNATURE signature, ZQSIG_MLDSA_SIGNATURE_BYTES(mldsa.set)

/* Of rho, K, tr, s1, s2 and t0, only rho and tr are public. */
static void declassify_public_parts(void) {
  zq_declassify(private_key, 32);
  zq_declassify(private_key + 64, ZQSIG_MLDSA_KEY_HASH_BYTES);
}

static zqsig_status check_key(void) {
  declassify_public_parts();
  return zqsig_mldsa_public_key(&mldsa, PUBLIC_KEY, PRIVATE_KEY);
}

static zqsig_status sign_online(const zqsig_mldsa_prepared *key, const uint8_t *random) {
  zqsig_online_pool pool;
  require(zqsig_online_open(&mldsa, &pool, commitments, sizeof commitments, key));
  zqsig_status status = ZQSIG_POOL_EMPTY;
  for (attempts = 0; status == ZQSIG_POOL_EMPTY; attempts++) {
    require(zqsig_online_commit(&mldsa, &pool, random));
    status = zqsig_online_sign(&mldsa, SIGNATURE, &pool, &message, NULL);
  }
  zqsig_online_close(&pool);
  return status;
}

static zqsig_status sign(unsigned method, const uint8_t *random) {
  declassify_public_parts();
  if (method == PLAIN) {
    return zqsig_mldsa_sign(&mldsa, SIGNATURE, PRIVATE_KEY, &message, random, &attempts);
  }
  zqsig_mldsa_prepared key;
  require(zqsig_mldsa_prepare_private(&mldsa, &key, storage, sizeof storage, PRIVATE_KEY));
  if (method == ONLINE) return sign_online(&key, random);
  return zqsig_mldsa_sign_prepared(&mldsa, SIGNATURE, &key, &message, random, &attempts);
}

void run_mldsa(const job *work, const secret *given, bool first) {
  mldsa.set = (zqsig_mldsa_set)work->set;
  mldsa.variant = (zqsig_mldsa_variant)work->variant;
  if (work->method == PLAIN) {
    TRACED("keygen", zqsig_mldsa_keygen(&mldsa, PUBLIC_KEY, PRIVATE_KEY, given->seed));
  }
  require(zqsig_mldsa_keygen(&mldsa, PUBLIC_KEY, PRIVATE_KEY, given->seed));
  if (work->method == PLAIN) TRACED("check", check_key());
  TRACED("sign", sign(work->method, given->random));
  if (first) {
    require(zqsig_mldsa_verify(&mldsa, SIGNATURE, PUBLIC_KEY, &message));
    zq_bare_print_number((int32_t)attempts);
  }
}
