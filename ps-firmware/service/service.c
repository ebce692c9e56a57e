#include "service.h"

#include <string.h>

#include "common/secret.h"
#include "frame.h"
#include "handlers.h"

/* The logic is first touched when a request asks for it: without a bitstream, that would hang. */
static zqsig_status open_accelerator(unsigned offload, zqsig_accel **accel) {
  static zqsig_driver driver;
  static bool opened;
  if (!opened) {
    const zqsig_port *port = zq_board_port();
    const zqsig_status status =
        port == NULL ? ZQSIG_ACCEL_ABSENT : zqsig_driver_open(&driver, port);
    if (status != ZQSIG_OK) return status;
    opened = true;
  }
  *accel = zqsig_driver_accel(&driver, offload);
  return ZQSIG_OK;
}

zq_outcome zq_accept(const zq_exchange *exchange, unsigned offload, zqsig_accel **accel) {
  const unsigned steps = ZQSIG_OFFLOAD_NTT | ZQSIG_OFFLOAD_KECCAK;
  *accel = NULL;
  if (!zq_took_all(&exchange->request)) return ZQ_REFUSED_MALFORMED;
  if (offload != ZQSIG_OFFLOAD_FULL && (offload & ~steps) != 0) return ZQSIG_BAD_ARGUMENT;
  return offload == ZQSIG_OFFLOAD_NONE ? ZQSIG_OK : open_accelerator(offload, accel);
}

static zq_outcome hello(zq_exchange *exchange) {
  if (!zq_took_all(&exchange->request)) return ZQ_REFUSED_MALFORMED;
  const size_t name_bytes = strlen(zq_board_name);
  zq_put_number(&exchange->reply, 2, ZQ_MAX_PAYLOAD_BYTES);
  memcpy(zq_put_string(&exchange->reply, name_bytes), zq_board_name, name_bytes);
  return ZQSIG_OK;
}

static zq_outcome dispatch(zq_exchange *exchange) {
  switch (exchange->kind) {
    case ZQ_REQUEST_HELLO:
      return hello(exchange);
    case ZQ_REQUEST_HASH_START:
      return zq_handle_hash_start(exchange);
    case ZQ_REQUEST_HASH_UPDATE:
      return zq_handle_hash_update(exchange);
    case ZQ_REQUEST_HASH_SQUEEZE:
    case ZQ_REQUEST_HASH_FINISH:
      return zq_handle_hash_output(exchange);
    case ZQ_REQUEST_KEYGEN:
      return zq_handle_keygen(exchange);
    case ZQ_REQUEST_SIGN:
    case ZQ_REQUEST_SIGN_PREPARED:
      return zq_handle_sign(exchange);
    case ZQ_REQUEST_VERIFY:
    case ZQ_REQUEST_VERIFY_PREPARED:
      return zq_handle_verify(exchange);
    case ZQ_REQUEST_MU_START:
      return zq_handle_mu_start(exchange);
    case ZQ_REQUEST_MU_UPDATE:
      return zq_handle_mu_update(exchange);
    case ZQ_REQUEST_MU_FINISH:
      return zq_handle_mu_finish(exchange);
    case ZQ_REQUEST_PREPARE_PRIVATE:
    case ZQ_REQUEST_PREPARE_PUBLIC:
      return zq_handle_prepare(exchange);
    case ZQ_REQUEST_RELEASE:
      return zq_handle_release(exchange);
  }
  return ZQ_REFUSED_UNKNOWN;
}

void zq_serve_request(void) {
  static zq_frame request;
  static zq_frame reply;

  zq_outcome outcome = zq_frame_receive(&request);
  zq_exchange exchange = {.kind = (zq_request)request.kind,
                          .request = {request.payload, request.length, false},
                          .reply = {reply.payload + 1, sizeof reply.payload - 1, false}};
  /* A link that echoes would otherwise keep the service answering itself. */
  const bool is_reply = (request.kind & ZQ_REPLY) != 0;
  if (outcome == ZQSIG_OK) outcome = dispatch(&exchange);
  zq_wipe(request.payload, request.length);

  const size_t written = sizeof reply.payload - exchange.reply.left;
  reply.kind = request.kind | ZQ_REPLY;
  reply.sequence = request.sequence;
  reply.length = outcome == ZQSIG_OK ? (uint16_t)written : 1;
  reply.payload[0] = (uint8_t)outcome;
  if (!is_reply) zq_frame_send(&reply);
  zq_wipe(reply.payload, written);
}
