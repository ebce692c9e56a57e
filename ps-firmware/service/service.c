/* The firmware's one session, behind the board's link. */
#include "service.h"

#include "board.h"
#include "common/secret.h"
#include "frame.h"
#include "session.h"

/* The logic is first touched when a request asks for it: without a bitstream, that would hang. */
static zqsig_status open_accelerator(zq_session *session, unsigned offload, zqsig_accel **accel) {
  static zqsig_driver driver;
  static bool opened;
  (void)session;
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

static zq_session *board_session(void) {
  static zq_session session;
  if (session.name == NULL) {
    session.name = zq_board_name;
    session.memory = zq_board_memory(&session.memory_bytes);
    session.accelerator = open_accelerator;
  }
  return &session;
}

void zq_serve_request(void) {
  static zq_frame request;
  static zq_frame reply;

  zq_outcome outcome = zq_frame_receive(&request);
  zq_exchange exchange = {.session = board_session(),
                          .kind = (zq_request)request.kind,
                          .request = {request.payload, request.length, false},
                          .reply = {reply.payload + 1, sizeof reply.payload - 1, false}};
  /* A link that echoes would otherwise keep the service answering itself. */
  const bool is_reply = (request.kind & ZQ_REPLY) != 0;
  if (outcome == ZQSIG_OK) outcome = zq_dispatch(&exchange);
  zq_wipe(request.payload, request.length);

  const size_t written = sizeof reply.payload - exchange.reply.left;
  reply.kind = request.kind | ZQ_REPLY;
  reply.sequence = request.sequence;
  reply.length = outcome == ZQSIG_OK ? (uint16_t)written : 1;
  reply.payload[0] = (uint8_t)outcome;
  if (!is_reply) zq_frame_send(&reply);
  zq_wipe(reply.payload, written);
}
