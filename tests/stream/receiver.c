/* Runs verifications that arrive on standard input, under the sanitizers. Each buffer has exactly
 * its size, and is freed as soon as the library may no longer use it. The Keccak core is a model
 * that can be made to fail. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "accel/coprocessor.h"
#include "accel/offload.h"
#include "hash/keccak.h"
#include "zqsig/stream.h"

enum { NO_CORE, SOUND_CORE, CORE_TIMES_OUT, CORE_GIVES_ZEROS, CORE_GIVES_ONES };

static uint32_t core, first_bad_call, calls;

static zqsig_status permute(uint64_t state[25]) {
  if (core > CORE_TIMES_OUT && calls > first_bad_call + 100000) abort(); /* it would never end */
  zq_keccak_permute(state);
  if (++calls < first_bad_call || core == SOUND_CORE) return ZQSIG_OK;
  if (core == CORE_TIMES_OUT) return calls == first_bad_call ? ZQSIG_ACCEL_TIMEOUT : ZQSIG_OK;
  memset(state, core == CORE_GIVES_ONES ? 0xFF : 0, 200);
  return ZQSIG_OK;
}

zqsig_status zq_offload_absorb(zqsig_accel *accel, uint64_t state[25], size_t rate,
                               const uint8_t *in, size_t blocks) {
  (void)accel;
  zqsig_status status = ZQSIG_OK;
  for (size_t block = 0; block < blocks && status == ZQSIG_OK; block++) {
    for (size_t i = 0; i < rate; i++) state[i / 8] ^= (uint64_t)*in++ << 8 * (i % 8);
    status = permute(state);
  }
  return status;
}

zqsig_status zq_offload_squeeze(zqsig_accel *accel, uint64_t state[25], size_t rate, uint8_t *out,
                                size_t blocks) {
  (void)accel;
  zqsig_status status = ZQSIG_OK;
  for (size_t block = 0; block < blocks && status == ZQSIG_OK; block++) {
    status = permute(state);
    for (size_t i = 0; out != NULL && i < rate; i++) *out++ = state[i / 8] >> 8 * (i % 8);
  }
  return status;
}

static uint32_t read_number(void) {
  uint32_t number = 0;
  if (fread(&number, sizeof number, 1, stdin) != 1) _Exit(0);
  return number;
}

/* The bytes start one past the allocation, so that they are not aligned. */
static uint8_t *read_bytes(size_t count) {
  uint8_t *const block = malloc(count + 1);
  if (block == NULL || fread(block + 1, 1, count, stdin) != count) abort();
  return block;
}

static void *start(zqsig_stream *stream) {
  static zqsig_accel accel = {.offload = ZQSIG_OFFLOAD_KECCAK};
  const size_t name_bytes = read_number();
  uint8_t *const name = read_bytes(name_bytes);
  zqsig_stream_setup setup = {.scheme = zqsig_stream_scheme_named((char *)name + 1, name_bytes)};
  if (setup.scheme == NULL) abort();
  setup.key_hash_bytes = read_number();
  uint8_t *const key_hash = read_bytes(setup.key_hash_bytes);
  setup.context_bytes = read_number();
  uint8_t *const context = read_bytes(setup.context_bytes);
  setup.key_hash = key_hash + 1;
  setup.context = context + 1;
  setup.form = (zqsig_mldsa_form)read_number();
  setup.hash = (zqsig_hash_id)read_number();
  setup.message_bytes = read_number();
  setup.signature_bytes = read_number();
  core = read_number();
  first_bad_call = read_number();
  calls = 0;
  setup.accel = core == NO_CORE ? NULL : &accel;
  setup.workspace_bytes = setup.scheme->workspace_bytes;
  setup.workspace = malloc(setup.workspace_bytes);
  if (setup.workspace == NULL) abort();
  memset(setup.workspace, 0xA5, setup.workspace_bytes);

  zqsig_stream_start(stream, &setup);
  free(name);
  free(key_hash);
  free(context);
  return setup.workspace;
}

int main(void) {
  zqsig_stream stream;
  for (;;) {
    void *const workspace = start(&stream);
    const size_t chunk_bytes = read_number();
    uint32_t early_verdicts = 0; /* asked for before a chunk, and found to be "short" */
    for (size_t left = read_number(); left > 0;) {
      zqsig_stream copy = stream;
      early_verdicts += zqsig_stream_finish(&copy) == ZQSIG_STREAM_SHORT;
      const size_t count = left < chunk_bytes ? left : chunk_bytes;
      uint8_t *const chunk = read_bytes(count);
      zqsig_stream_take(&stream, chunk + 1, count);
      free(chunk);
      left -= count;
    }
    const uint32_t answer[] = {zqsig_stream_finish(&stream), early_verdicts, calls};
    free(workspace);
    if (fwrite(answer, sizeof answer, 1, stdout) != 1 || fflush(stdout) != 0) abort();
  }
}
