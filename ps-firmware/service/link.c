/* Within a session a request is served only if it bears the next sequence number, so none is
 * served twice. The last reply is kept for a host that did not get it. */
#include "link.h"

#include <string.h>

#include "board.h"
#include "common/secret.h"
#include "frame.h"
#include "service.h"

enum { LONGEST_NAME = 32, GREETING_BYTES = 1 + ZQ_NONCE_BYTES + 2 + 1 + 2 + LONGEST_NAME };

static struct {
  bool is_open;
  uint8_t nonce[ZQ_NONCE_BYTES];
  uint16_t first; /* the hello's sequence number */
  uint16_t next;
} session;

static struct {
  zq_frame request;
  size_t length; /* 0 if no reply is kept */
  uint32_t silent_ms;
} kept;

static ZQ_BUFFER uint8_t request_buffer[ZQ_MAX_PAYLOAD_BYTES];
static ZQ_BUFFER uint8_t reply_buffer[ZQ_MAX_PAYLOAD_BYTES];

/* A reply may hold a private key. */
static void drop_reply(void) {
  zq_wipe(zq_board_buffer(reply_buffer), kept.length);
  zq_wipe(&kept.request, sizeof kept.request);
  kept.length = 0;
  kept.silent_ms = 0;
}

static void answer_status(const zq_frame *request, zq_outcome outcome) {
  const uint8_t status = (uint8_t)outcome;
  zq_frame_answer(request, &status, 1);
}

static void open_session(const zq_frame *hello, const uint8_t nonce[ZQ_NONCE_BYTES]) {
  const bool is_repeat = session.is_open && session.first == hello->sequence &&
                         memcmp(session.nonce, nonce, ZQ_NONCE_BYTES) == 0;
  if (is_repeat) return;
  drop_reply();
  zq_service_forget();
  session.is_open = true;
  memcpy(session.nonce, nonce, ZQ_NONCE_BYTES);
  session.first = hello->sequence;
  session.next = (uint16_t)(hello->sequence + 1);
}

static void greet(const zq_frame *hello) {
  uint8_t greeting[GREETING_BYTES] = {ZQSIG_OK};
  memcpy(greeting + 1, session.nonce, ZQ_NONCE_BYTES);
  zq_cursor rest = {greeting + 1 + ZQ_NONCE_BYTES, sizeof greeting - 1 - ZQ_NONCE_BYTES, false};
  zq_put_number(&rest, 2, ZQ_MAX_PAYLOAD_BYTES);
  zq_put_number(&rest, 1, zq_board_port() != NULL);
  size_t name_bytes = strlen(zq_board_name);
  if (name_bytes > LONGEST_NAME) name_bytes = LONGEST_NAME;
  memcpy(zq_put_string(&rest, name_bytes), zq_board_name, name_bytes);
  zq_frame_answer(hello, greeting, sizeof greeting - rest.left);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a cursor serves for writing too */
static void serve(const zq_frame *request, uint8_t *payload) {
  uint8_t *const reply = zq_board_buffer(reply_buffer);
  drop_reply();
  session.next++;
  zq_exchange exchange = {.kind = (zq_request)request->kind,
                          .request = {payload, request->length, false},
                          .reply = {reply + 1, sizeof reply_buffer - 1, false}};
  const zq_outcome outcome = zq_service_exchange(&exchange);
  kept.request = *request;
  reply[0] = (uint8_t)outcome;
  kept.length = sizeof reply_buffer - exchange.reply.left;
  if (outcome != ZQSIG_OK) {
    zq_wipe(reply + 1, kept.length - 1);
    kept.length = 1;
  }
}

static bool has_kept_reply(const zq_frame *request) {
  const zq_frame *last = &kept.request;
  return kept.length != 0 && request->sequence == last->sequence && request->kind == last->kind &&
         request->length == last->length && request->checksum == last->checksum;
}

static void answer(const zq_frame *request, uint8_t *payload) {
  if (request->kind == ZQ_REQUEST_PING) {
    answer_status(request, request->length == 0 ? ZQSIG_OK : ZQ_REFUSED_MALFORMED);
  } else if (request->kind != ZQ_REQUEST_HELLO) {
    if (session.is_open && request->sequence == session.next) serve(request, payload);
    if (has_kept_reply(request)) {
      zq_frame_answer(request, zq_board_buffer(reply_buffer), kept.length);
    } else {
      answer_status(request, ZQ_REFUSED_NO_SESSION);
    }
  } else if (request->length == ZQ_NONCE_BYTES) {
    open_session(request, payload);
    greet(request);
  } else {
    answer_status(request, ZQ_REFUSED_MALFORMED);
  }
}

void zq_serve_request(void) {
  uint8_t *const payload = zq_board_buffer(request_buffer);
  zq_frame request;
  if (!zq_frame_find(&request)) {
    kept.silent_ms += ZQ_SILENCE_MS;
    if (kept.silent_ms >= ZQ_KEEP_REPLY_MS) drop_reply();
    return;
  }
  const zq_outcome outcome = zq_frame_take(&request, payload);
  /* A link that echoes would otherwise keep the service answering itself. */
  if ((request.kind & ZQ_REPLY) == 0) {
    if (outcome == ZQSIG_OK) {
      answer(&request, payload);
    } else {
      answer_status(&request, outcome);
    }
  }
  zq_wipe(payload, request.length);
}
