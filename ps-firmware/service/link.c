#include "link.h"

#include <string.h>

#include "board.h"
#include "common/secret.h"
#include "frame.h"
#include "service.h"

static zq_outcome hello(zq_exchange *exchange) {
  if (!zq_took_all(&exchange->request)) return ZQ_REFUSED_MALFORMED;
  const char *name = zq_board_name;
  const size_t name_bytes = strlen(name);
  zq_put_number(&exchange->reply, 2, ZQ_MAX_PAYLOAD_BYTES);
  memcpy(zq_put_string(&exchange->reply, name_bytes), name, name_bytes);
  return ZQSIG_OK;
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
  if (outcome == ZQSIG_OK) {
    outcome = request.kind == ZQ_REQUEST_HELLO ? hello(&exchange) : zq_service_exchange(&exchange);
  }
  zq_wipe(request.payload, request.length);

  const size_t written = sizeof reply.payload - exchange.reply.left;
  reply.kind = request.kind | ZQ_REPLY;
  reply.sequence = request.sequence;
  reply.length = outcome == ZQSIG_OK ? (uint16_t)written : 1;
  reply.payload[0] = (uint8_t)outcome;
  if (!is_reply) zq_frame_send(&reply);
  zq_wipe(reply.payload, written);
}
