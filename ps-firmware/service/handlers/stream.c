/* One streaming verification at a time. Only the reply to its last request is a verdict. */
#include "stream.h"

typedef struct {
  zqsig_stream stream;
  _Alignas(ZQSIG_STREAM_ALIGNMENT) uint8_t workspace[];
} verification;

/* The session wipes its memory, and nothing is held elsewhere. */
static zqsig_status release(void *held) {
  (void)held;
  return ZQSIG_OK;
}

zq_outcome zq_put_want(zq_exchange *exchange, const zqsig_stream *stream) {
  zqsig_stream_want want;
  const bool wants = zqsig_stream_wants(stream, &want);
  zq_put_number(&exchange->reply, 1, wants ? want.part : 0);
  zq_put_long(&exchange->reply, want.offset);
  zq_put_long(&exchange->reply, want.bytes);
  return ZQSIG_OK;
}

zq_outcome zq_handle_stream_start(zq_exchange *exchange) {
  zq_cursor *const request = &exchange->request;
  zqsig_stream_setup setup = {.scheme = NULL};
  const unsigned offload = zq_take_number(request, 1);
  const zq_string name = zq_take_string(request);
  const zq_string key_hash = zq_take_string(request);
  const unsigned form = zq_take_number(request, 1);
  const unsigned hash = zq_take_number(request, 1);
  const zq_string context = zq_take_string(request);
  setup.message_bytes = zq_take_long(request);
  setup.signature_bytes = zq_take_number(request, 4);
  const zq_outcome outcome = zq_accept(exchange, offload, &setup.accel);
  if (outcome != ZQSIG_OK) return outcome;
  setup.scheme = zqsig_stream_scheme_named((const char *)name.data, name.bytes);
  if (setup.scheme == NULL) return ZQSIG_NOT_BUILT;

  void *held = NULL;
  setup.workspace_bytes = setup.scheme->workspace_bytes;
  const zqsig_status status =
      zq_hold(exchange->session, release, sizeof(verification) + setup.workspace_bytes, &held);
  if (status != ZQSIG_OK) return status;
  verification *const open = held;
  setup.workspace = open->workspace;
  setup.key_hash = key_hash.data;
  setup.key_hash_bytes = key_hash.bytes;
  setup.form = (zqsig_mldsa_form)form;
  setup.hash = (zqsig_hash_id)hash;
  setup.context = context.data;
  setup.context_bytes = context.bytes;

  zq_board_call_begins(exchange->kind);
  zqsig_stream_start(&open->stream, &setup);
  zq_board_call_ends();
  return zq_put_want(exchange, &open->stream);
}

/* The library gets the data in chunks of the size asked for, as from a device's small buffer. */
zq_outcome zq_handle_stream_take(zq_exchange *exchange) {
  verification *const open = zq_held(exchange->session, release);
  const size_t chunk_bytes = zq_take_number(&exchange->request, 2);
  const zq_string data = zq_take_string(&exchange->request);
  if (!zq_took_all(&exchange->request) || chunk_bytes == 0) return ZQ_REFUSED_MALFORMED;
  if (open == NULL) return ZQ_REFUSED_OUT_OF_ORDER;

  zq_board_call_begins(exchange->kind);
  for (size_t done = 0; done < data.bytes; done += chunk_bytes) {
    const size_t left = data.bytes - done;
    zqsig_stream_take(&open->stream, data.data + done, left < chunk_bytes ? left : chunk_bytes);
  }
  zq_board_call_ends();
  return zq_put_want(exchange, &open->stream);
}

zq_outcome zq_handle_stream_end_message(zq_exchange *exchange) {
  verification *const open = zq_held(exchange->session, release);
  if (!zq_took_all(&exchange->request)) return ZQ_REFUSED_MALFORMED;
  if (open == NULL) return ZQ_REFUSED_OUT_OF_ORDER;

  zq_board_call_begins(exchange->kind);
  zqsig_stream_end_message(&open->stream);
  zq_board_call_ends();
  return zq_put_want(exchange, &open->stream);
}

zq_outcome zq_handle_stream_finish(zq_exchange *exchange) {
  verification *const open = zq_held(exchange->session, release);
  if (!zq_took_all(&exchange->request)) return ZQ_REFUSED_MALFORMED;
  if (open == NULL) return ZQ_REFUSED_OUT_OF_ORDER;

  zqsig_status verdict;
  ZQ_LIBRARY_CALL(verdict, exchange, zqsig_stream_finish(&open->stream));
  (void)zq_release(exchange->session);
  return verdict;
}
