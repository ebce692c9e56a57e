#include "self_test.h"

#include <string.h>

#include "common/try.h"
#include "zqsig/stream.h"

#define SET ZQSIG_MLDSA_44

/* The seed is all zeros, and the message one that is signed at the first attempt. */
static const uint8_t SEED[ZQSIG_MLDSA_SEED_BYTES];
static const uint8_t MESSAGE[] = "zqsig self-test 10";

/* The start of the SHA-256 of a `results`. A test works it out with another implementation. */
static const uint8_t EXPECTED[] = {0xed, 0xd3, 0xaa, 0x2d, 0x12, 0x80, 0x50, 0x3c,
                                   0x74, 0x86, 0xe7, 0x9a, 0xd8, 0x5d, 0xc8, 0xd8};

typedef struct {
  uint8_t public_key[ZQSIG_MLDSA_PUBLIC_KEY_BYTES(SET)];
  uint8_t private_key[ZQSIG_MLDSA_PRIVATE_KEY_BYTES(SET)];
  uint8_t signature[ZQSIG_MLDSA_SIGNATURE_BYTES(SET)];
} results;

enum { RESULTS_ROOM = (sizeof(results) + 7) / 8 * 8, KEY_HASH_AT = 64, CHALLENGE_BYTES = 32 };

static zqsig_status verify(const zqsig_mldsa *mldsa, const results *made,
                           const zqsig_mldsa_message *message, zqsig_status expected) {
  const zqsig_status status =
      zqsig_mldsa_verify(mldsa, made->signature, sizeof made->signature, made->public_key,
                         sizeof made->public_key, message);
  if (status != ZQSIG_OK && status != ZQSIG_INVALID_SIGNATURE) return status;
  return status == expected ? ZQSIG_OK : ZQSIG_SELF_TEST_FAILED;
}

/* Tokens have this verifier. */
static zqsig_status verify_as_stream(const zqsig_mldsa *mldsa, const results *made) {
  zqsig_stream stream;
  zqsig_stream_start(&stream, &(zqsig_stream_setup){.scheme = &zqsig_stream_mldsa_44,
                                                    .key_hash = made->private_key + KEY_HASH_AT,
                                                    .key_hash_bytes = ZQSIG_MLDSA_KEY_HASH_BYTES,
                                                    .message_bytes = sizeof MESSAGE - 1,
                                                    .signature_bytes = sizeof made->signature,
                                                    .workspace = mldsa->workspace,
                                                    .workspace_bytes = mldsa->workspace_bytes});
  zqsig_stream_take(&stream, MESSAGE, sizeof MESSAGE - 1);
  zqsig_stream_take(&stream, made->signature, CHALLENGE_BYTES);
  zqsig_stream_take(&stream, made->public_key, sizeof made->public_key);
  zqsig_stream_take(&stream, made->signature + CHALLENGE_BYTES,
                    sizeof made->signature - CHALLENGE_BYTES);
  return zqsig_stream_finish(&stream) == ZQSIG_OK ? ZQSIG_OK : ZQSIG_SELF_TEST_FAILED;
}

zqsig_status zq_self_test(zqsig_accel *accel, uint8_t *memory, size_t memory_bytes) {
  if (memory_bytes < RESULTS_ROOM) return ZQSIG_WORKSPACE_TOO_SMALL;
  results *const made = (results *)memory;
  const zqsig_mldsa mldsa = {.set = SET,
                             .accel = accel,
                             .workspace = memory + RESULTS_ROOM,
                             .workspace_bytes = memory_bytes - RESULTS_ROOM};
  zqsig_mldsa_message message = {.data = MESSAGE, .data_bytes = sizeof MESSAGE - 1};
  uint8_t digest[32];
  ZQ_TRY(zqsig_mldsa_keygen(&mldsa, made->public_key, sizeof made->public_key, made->private_key,
                            sizeof made->private_key, SEED));
  ZQ_TRY(zqsig_mldsa_sign(&mldsa, made->signature, sizeof made->signature, made->private_key,
                          sizeof made->private_key, &message, zqsig_mldsa_deterministic, NULL));
  ZQ_TRY(zqsig_hash_digest(NULL, ZQSIG_SHA256, digest, sizeof digest, memory, sizeof *made));
  if (memcmp(digest, EXPECTED, sizeof EXPECTED) != 0) return ZQSIG_SELF_TEST_FAILED;
  ZQ_TRY(verify(&mldsa, made, &message, ZQSIG_OK));
  if (accel == NULL) ZQ_TRY(verify_as_stream(&mldsa, made));
  message.data_bytes--;
  return verify(&mldsa, made, &message, ZQSIG_INVALID_SIGNATURE);
}
