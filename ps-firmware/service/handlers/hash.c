/* One hash at a time, fed in pieces. */
#include "zqsig/hash.h"
#include "common/secret.h"
#include "service/handlers.h"

static zq_outcome keep_open_if(bool more, zq_session *session, zqsig_status status) {
  session->hash_is_open = more && status == ZQSIG_OK;
  if (!session->hash_is_open) zq_wipe(&session->hash, sizeof session->hash);
  return status;
}

zq_outcome zq_handle_hash_start(zq_exchange *exchange) {
  const unsigned portable = zq_take_number(&exchange->request, 1);
  const unsigned offload = zq_take_number(&exchange->request, 1);
  const zqsig_hash_id id = (zqsig_hash_id)zq_take_number(&exchange->request, 1);
  zqsig_accel *accel = NULL;
  const zq_outcome outcome = zq_accept(exchange, offload, &accel);
  if (outcome != ZQSIG_OK) return outcome;
  if (portable > 1) return ZQSIG_BAD_ARGUMENT;
  if (portable && accel == NULL) accel = zqsig_accel_portable();

  zqsig_status status;
  ZQ_LIBRARY_CALL(status, exchange, zqsig_hash_start(&exchange->session->hash, accel, id));
  return keep_open_if(true, exchange->session, status);
}

zq_outcome zq_handle_hash_update(zq_exchange *exchange) {
  zq_session *session = exchange->session;
  const zq_string piece = zq_take_string(&exchange->request);
  if (!zq_took_all(&exchange->request)) return ZQ_REFUSED_MALFORMED;
  if (!session->hash_is_open) return ZQ_REFUSED_OUT_OF_ORDER;

  zqsig_status status;
  ZQ_LIBRARY_CALL(status, exchange, zqsig_hash_update(&session->hash, piece.data, piece.bytes));
  return keep_open_if(true, session, status);
}

zq_outcome zq_handle_hash_output(zq_exchange *exchange) {
  zq_session *session = exchange->session;
  const size_t bytes = zq_take_number(&exchange->request, 2);
  if (!zq_took_all(&exchange->request)) return ZQ_REFUSED_MALFORMED;
  if (!session->hash_is_open) return ZQ_REFUSED_OUT_OF_ORDER;
  uint8_t *out = zq_put_string(&exchange->reply, bytes);
  if (out == NULL) return ZQ_REFUSED_TOO_LONG;

  const bool more = exchange->kind == ZQ_REQUEST_HASH_SQUEEZE;
  zqsig_status status;
  ZQ_LIBRARY_CALL(status, exchange,
                  more ? zqsig_hash_squeeze(&session->hash, out, bytes)
                       : zqsig_hash_finish(&session->hash, out, bytes));
  return keep_open_if(more, session, status);
}
