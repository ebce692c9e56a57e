#include "example.h"

#include <string.h>

const zqsig_mldsa_set all_sets[3] = {ZQSIG_MLDSA_44, ZQSIG_MLDSA_65, ZQSIG_MLDSA_87};

static uint8_t *random_buffer(size_t bytes, size_t offset) {
  uint8_t *buffer = (uint8_t *)allocate(offset + bytes) + offset;
  fill_random(buffer, bytes);
  return buffer;
}

example make_example(zqsig_mldsa_set set, size_t offset) {
  const size_t workspace_bytes =
      ZQSIG_MLDSA_WORKSPACE_FOR(set, variant_under_test, ZQSIG_MLDSA_CALL_SIGN);
  example e = {
      .params = zq_mldsa_params_of(set),
      .mldsa = {.set = set,
                .variant = variant_under_test,
                .workspace = allocate(workspace_bytes),
                .workspace_bytes = workspace_bytes},
      .message = {.data = random_buffer(300, offset),
                  .data_bytes = 300,
                  .context = random_buffer(9, offset),
                  .context_bytes = 9},
      .seed = random_buffer(ZQSIG_MLDSA_SEED_BYTES, offset),
      .random = random_buffer(ZQSIG_MLDSA_RANDOM_BYTES, offset),
      .public_key = random_buffer(ZQSIG_MLDSA_PUBLIC_KEY_BYTES(set), offset),
      .private_key = random_buffer(ZQSIG_MLDSA_PRIVATE_KEY_BYTES(set), offset),
      .signature = random_buffer(ZQSIG_MLDSA_SIGNATURE_BYTES(set), offset),
  };
  CHECK(keygen(&e) == ZQSIG_OK);
  CHECK(sign(&e) == ZQSIG_OK);
  return e;
}

void lend_exactly(example *e, zqsig_mldsa_call call, size_t promised) {
  e->mldsa.workspace_bytes = zqsig_mldsa_workspace_bytes(e->mldsa.set, e->mldsa.variant, call);
  e->mldsa.workspace = allocate(e->mldsa.workspace_bytes);
  CHECK(e->mldsa.workspace_bytes <= promised);
}

zqsig_status keygen(example *e) {
  return zqsig_mldsa_keygen(&e->mldsa, e->public_key, e->params->public_key_bytes, e->private_key,
                            e->params->private_key_bytes, e->seed);
}

zqsig_status derive_public_key(example *e) {
  return zqsig_mldsa_public_key(&e->mldsa, e->public_key, e->params->public_key_bytes,
                                e->private_key, e->params->private_key_bytes);
}

zqsig_status sign(example *e) {
  return zqsig_mldsa_sign(&e->mldsa, e->signature, e->params->signature_bytes, e->private_key,
                          e->params->private_key_bytes, &e->message, e->random, &e->attempts);
}

zqsig_status verify(example *e) {
  return zqsig_mldsa_verify(&e->mldsa, e->signature, e->params->signature_bytes, e->public_key,
                            e->params->public_key_bytes, &e->message);
}

static uint8_t *duplicate(const uint8_t *buffer, size_t bytes) {
  return memcpy(allocate(bytes), buffer, bytes);
}

example snapshot(const example *e) {
  example copy = *e;
  copy.public_key = duplicate(e->public_key, e->params->public_key_bytes);
  copy.private_key = duplicate(e->private_key, e->params->private_key_bytes);
  copy.signature = duplicate(e->signature, e->params->signature_bytes);
  return copy;
}

bool same_outputs(const example *a, const example *b) {
  return same(a->public_key, b->public_key, a->params->public_key_bytes) &&
         same(a->private_key, b->private_key, a->params->private_key_bytes) &&
         same(a->signature, b->signature, a->params->signature_bytes) && a->attempts == b->attempts;
}
