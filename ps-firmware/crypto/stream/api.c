/* `offset` is the place in `part` of the next byte. It goes to `field`, or to the message's hash if
 * that is NULL, and `step` runs when the offset reaches `field_end`. With no step nothing is
 * wanted.
 */
#include "zqsig/stream.h"

#include <string.h>

#include "common/build.h"
#include "stream/steps.h"

static bool is_running(const zqsig_stream *stream) {
  return stream != NULL && stream->status == ZQSIG_OK;
}

static void run_steps(zqsig_stream *stream) {
  while (stream->status == ZQSIG_OK && stream->step != NULL &&
         stream->offset == stream->field_end) {
    zq_stream_step *const step = stream->step;
    stream->step = NULL;
    stream->status = step(stream);
  }
}

static bool form_applies(const zqsig_stream_setup *setup) {
  const unsigned forms = setup->scheme->family->forms;
  const bool bare = setup->hash == ZQSIG_NO_HASH && setup->context_bytes == 0;
  switch (setup->form) {
    case ZQSIG_MLDSA_PURE:
      return forms == 0 ? bare : setup->hash == ZQSIG_NO_HASH;
    case ZQSIG_MLDSA_PREHASH:
      return (forms & 1U << ZQSIG_MLDSA_PREHASH) != 0 && setup->message_bytes > 0 &&
             setup->message_bytes == zqsig_hash_bytes(setup->hash);
    case ZQSIG_MLDSA_INTERNAL:
      return (forms & 1U << ZQSIG_MLDSA_INTERNAL) != 0 && bare;
    case ZQSIG_MLDSA_MU:
      return (forms & 1U << ZQSIG_MLDSA_MU) != 0 && bare &&
             setup->message_bytes == ZQSIG_MLDSA_MU_BYTES;
  }
  return false;
}

static zqsig_status check(const zqsig_stream_setup *setup) {
  if (setup == NULL || setup->scheme == NULL) return ZQSIG_BAD_ARGUMENT;
  const zqsig_stream_scheme *const scheme = setup->scheme;
  if (setup->key_hash == NULL || setup->key_hash_bytes != scheme->key_hash_bytes ||
      (setup->context == NULL && setup->context_bytes > 0) || !form_applies(setup) ||
      setup->workspace == NULL || (uintptr_t)setup->workspace % ZQSIG_STREAM_ALIGNMENT != 0) {
    return ZQSIG_BAD_ARGUMENT;
  }
  if (setup->context_bytes > ZQSIG_MLDSA_MAX_CONTEXT_BYTES) return ZQSIG_CONTEXT_TOO_LONG;
  if (setup->workspace_bytes < scheme->workspace_bytes) return ZQSIG_WORKSPACE_TOO_SMALL;
  const size_t least = scheme->family->signature_may_be_shorter ? 0 : scheme->signature_bytes;
  return setup->signature_bytes >= least && setup->signature_bytes <= scheme->signature_bytes
             ? ZQSIG_OK
             : ZQSIG_INVALID_SIGNATURE;
}

void zqsig_stream_start(zqsig_stream *stream, const zqsig_stream_setup *setup) {
  if (stream == NULL) return;
  memset(stream, 0, sizeof *stream);
  stream->verdict = ZQSIG_STREAM_SHORT;
  stream->status = check(setup);
  if (stream->status != ZQSIG_OK) return;

  stream->scheme = setup->scheme;
  stream->accel = setup->accel;
  stream->workspace = memset(setup->workspace, 0, setup->scheme->workspace_bytes);
  stream->message_bytes = setup->message_bytes;
  stream->signature_bytes = (uint16_t)setup->signature_bytes;
  stream->status = setup->scheme->family->start(stream, setup);
  run_steps(stream);
}

bool zqsig_stream_wants(const zqsig_stream *stream, zqsig_stream_want *want) {
  if (want == NULL) return false;
  if (!is_running(stream) || stream->step == NULL) {
    *want = (zqsig_stream_want){.bytes = 0};
    return false;
  }
  const uint64_t end = stream->part == ZQSIG_STREAM_MESSAGE ? stream->field_end : stream->run_end;
  *want = (zqsig_stream_want){
      .part = (zqsig_stream_part)stream->part,
      .offset = stream->offset,
      .bytes = end - stream->offset,
  };
  return true;
}

static ZQ_OWN_FRAME void take_and_step(zqsig_stream *stream, const uint8_t *chunk, size_t bytes) {
  while (bytes > 0 && is_running(stream)) {
    if (chunk == NULL || stream->step == NULL) {
      stream->status = chunk == NULL ? ZQSIG_BAD_ARGUMENT : ZQSIG_STREAM_SURPLUS;
      return;
    }
    const uint64_t missing = stream->field_end - stream->offset;
    const size_t count = bytes < missing ? bytes : (size_t)missing;
    if (stream->field == NULL) {
      stream->scheme->family->absorb_message(stream, chunk, count);
    } else {
      memcpy(stream->field, chunk, count);
      stream->field += count;
    }
    stream->offset += count;
    chunk += count;
    bytes -= count;
    run_steps(stream);
  }
}

void zqsig_stream_take(zqsig_stream *stream, const uint8_t *chunk, size_t bytes) {
  /* Most chunks of a large key only add to a field, whose length fits a size_t. */
  if (is_running(stream) && stream->field != NULL && chunk != NULL &&
      bytes < (size_t)(stream->field_end - stream->offset)) {
    uint8_t *const place = stream->field;
    stream->field += bytes;
    stream->offset += bytes;
    memcpy(place, chunk, bytes);
  } else {
    take_and_step(stream, chunk, bytes);
  }
}

void zqsig_stream_end_message(zqsig_stream *stream) {
  if (!is_running(stream)) return;
  if (stream->part != ZQSIG_STREAM_MESSAGE || stream->field_end != ZQSIG_STREAM_UNTIL_ENDED) {
    stream->status = ZQSIG_BAD_ARGUMENT;
    return;
  }
  stream->field_end = stream->offset;
  run_steps(stream);
}

zqsig_status zqsig_stream_finish(zqsig_stream *stream) {
  if (stream == NULL || stream->status == 0) return ZQSIG_BAD_ARGUMENT; /* not started */
  const zqsig_status verdict = is_running(stream) ? stream->verdict : stream->status;
  memset(stream, 0, sizeof *stream);
  return verdict;
}

/* ---- For the schemes ---- */
