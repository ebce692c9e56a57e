/* Calls every scheme with its byte strings off a word boundary. The input is that offset, and then
 * streams to verify. */
#include <string.h>

#include "../support/check.h"
#include "bare.h"
#include "zqsig/bliss.h"
#include "zqsig/glp.h"
#include "zqsig/kem.h"
#include "zqsig/mldsa.h"
#include "zqsig/stream.h"

enum { BUFFER_BYTES = 4096, TEXT_BYTES = 301 };

static uint64_t workspace[ZQSIG_MLDSA_WORKSPACE_BYTES(ZQSIG_MLDSA_44) / 8];
static uint8_t *public_key, *private_key, *output, *text, *secret;

static void run_mldsa(zqsig_mldsa_variant variant) {
  const zqsig_mldsa_set set = ZQSIG_MLDSA_44;
  const zqsig_mldsa mldsa = {set, variant, NULL, workspace, sizeof workspace};
  const size_t public_bytes = ZQSIG_MLDSA_PUBLIC_KEY_BYTES(set);
  const size_t private_bytes = ZQSIG_MLDSA_PRIVATE_KEY_BYTES(set);
  const size_t bytes = ZQSIG_MLDSA_SIGNATURE_BYTES(set);
  const zqsig_mldsa_message message = {
      .data = text, .data_bytes = TEXT_BYTES, .context = text, .context_bytes = 9};
  CHECK(zqsig_mldsa_keygen(&mldsa, public_key, public_bytes, private_key, private_bytes, text) ==
        ZQSIG_OK);
  CHECK(zqsig_mldsa_public_key(&mldsa, public_key, public_bytes, private_key, private_bytes) ==
        ZQSIG_OK);
  CHECK(zqsig_mldsa_sign(&mldsa, output, bytes, private_key, private_bytes, &message, text, NULL) ==
        ZQSIG_OK);
  CHECK(zqsig_mldsa_verify(&mldsa, output, bytes, public_key, public_bytes, &message) == ZQSIG_OK);
}

static void run_bliss(void) {
  const zqsig_bliss_set set = ZQSIG_BLISS_B_I;
  const zqsig_bliss bliss = {
      .set = set, .workspace = workspace, .workspace_bytes = sizeof workspace};
  const size_t public_bytes = ZQSIG_BLISS_PUBLIC_KEY_BYTES(set);
  const size_t private_bytes = ZQSIG_BLISS_PRIVATE_KEY_BYTES(set);
  const zqsig_bliss_message message = {ZQSIG_BLISS_MESSAGE, ZQSIG_SHA512, text, TEXT_BYTES};
  size_t bytes = 0;
  CHECK(zqsig_bliss_keygen(&bliss, public_key, public_bytes, private_key, private_bytes, text) ==
        ZQSIG_OK);
  CHECK(zqsig_bliss_sign(&bliss, output, BUFFER_BYTES, &bytes, private_key, private_bytes, &message,
                         text, NULL) == ZQSIG_OK);
  CHECK(zqsig_bliss_verify(&bliss, output, bytes, public_key, public_bytes, &message) == ZQSIG_OK);
}

static void run_glp(void) {
  const zqsig_glp glp = {ZQSIG_GLP_DEFAULT, workspace, sizeof workspace};
  const size_t public_bytes = ZQSIG_GLP_PUBLIC_KEY_BYTES;
  const size_t private_bytes = ZQSIG_GLP_PRIVATE_KEY_BYTES;
  const size_t bytes = ZQSIG_GLP_SIGNATURE_BYTES;
  CHECK(zqsig_glp_keygen(&glp, public_key, public_bytes, private_key, private_bytes, text) ==
        ZQSIG_OK);
  CHECK(zqsig_glp_sign(&glp, output, bytes, private_key, private_bytes, text, TEXT_BYTES, text,
                       NULL) == ZQSIG_OK);
  CHECK(zqsig_glp_verify(&glp, output, bytes, public_key, public_bytes, text, TEXT_BYTES) ==
        ZQSIG_OK);
}

static void run_kem(zqsig_kem_set set) {
  const zqsig_kem kem = {set, ZQSIG_KEM_DEFAULT, NULL, workspace, sizeof workspace};
  const size_t public_bytes = ZQSIG_KEM_PUBLIC_KEY_BYTES(set);
  const size_t private_bytes = ZQSIG_KEM_PRIVATE_KEY_BYTES(set);
  const size_t bytes = ZQSIG_KEM_CIPHERTEXT_BYTES(set);
  CHECK(zqsig_kem_keygen(&kem, public_key, public_bytes, private_key, private_bytes, text) ==
        ZQSIG_OK);
  CHECK(zqsig_kem_encapsulate(&kem, secret, output, bytes, public_key, public_bytes, text) ==
        ZQSIG_OK);
  CHECK(zqsig_kem_decapsulate(&kem, secret, output, bytes, private_key, private_bytes) == ZQSIG_OK);
}

static size_t read_length(void) {
  uint32_t length = 0;
  zq_bare_read(&length, sizeof length);
  return length;
}

/* Returns how many there were. */
static int32_t run_streams(void) {
  int32_t count = 0;
  for (size_t name_bytes; (name_bytes = zq_bare_read(text, read_length())) != 0; count++) {
    zqsig_stream_setup setup = {.workspace = workspace, .workspace_bytes = sizeof workspace};
    setup.scheme = zqsig_stream_scheme_named((const char *)text, name_bytes);
    setup.key_hash = public_key;
    setup.key_hash_bytes = zq_bare_read(public_key, read_length());
    setup.message_bytes = read_length();
    setup.signature_bytes = read_length();
    zqsig_stream stream;
    zqsig_stream_start(&stream, &setup);
    for (size_t bytes; (bytes = zq_bare_read(output, read_length())) != 0;) {
      zqsig_stream_take(&stream, output, bytes);
    }
    CHECK(zqsig_stream_finish(&stream) == ZQSIG_OK);
  }
  return count;
}

int main(void) {
  static uint64_t buffers[5][BUFFER_BYTES / 8 + 1];
  uint8_t **const pointers[] = {&public_key, &private_key, &output, &text, &secret};
  const size_t offset = read_length();
  for (size_t i = 0; i < 5; i++) *pointers[i] = (uint8_t *)buffers[i] + offset;
  for (size_t i = 0; i < TEXT_BYTES; i++) text[i] = (uint8_t)i;

  for (zqsig_hash_id id = ZQSIG_SHA256; id <= ZQSIG_SHAKE256; id++) {
    CHECK(zqsig_hash_digest(NULL, id, output, zqsig_hash_bytes(id), text, TEXT_BYTES) == ZQSIG_OK);
  }
  run_mldsa(ZQSIG_MLDSA_DEFAULT);
  run_mldsa(ZQSIG_MLDSA_SMALL);
  run_bliss();
  run_glp();
  run_kem(ZQSIG_MLKEM_768);
  run_kem(ZQSIG_NEWHOPE_512);
  zq_bare_print_number(run_streams());
  return 0;
}
