#include "service.h"

#include "board.h"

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
  if (session.memory == NULL) {
    session.memory = zq_board_memory(&session.memory_bytes);
    session.accelerator = open_accelerator;
  }
  return &session;
}

void zq_service_start(void) {
  (void)board_session();
}

zq_outcome zq_service_exchange(zq_exchange *exchange) {
  exchange->session = board_session();
  return zq_dispatch(exchange);
}

void zq_service_forget(void) {
  zq_forget(board_session());
}
