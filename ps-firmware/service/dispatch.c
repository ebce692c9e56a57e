#include "dispatch.h"

#include "handlers.h"

typedef struct {
  uint8_t kind;
  bool after_lock;
  zq_outcome (*handler)(zq_exchange *exchange); /* NULL if this build leaves it out */
} row;

#define ROW(name, handler, after_lock) {ZQ_REQUEST_##name, after_lock, zq_handle_##handler},
#define LEFT_OUT(name, handler, after_lock) {ZQ_REQUEST_##name, after_lock, NULL},
static const row rows[] = {ZQ_PLAIN_REQUESTS(ROW, LEFT_OUT)};

static const row *row_of(zq_request kind) {
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    if (rows[i].kind == kind) return &rows[i];
  }
  return NULL;
}

zq_outcome zq_dispatch(zq_exchange *exchange) {
  const row *found = row_of(exchange->kind);
  if (found == NULL) return ZQ_REFUSED_UNKNOWN;
  return found->handler == NULL ? ZQSIG_NOT_BUILT : found->handler(exchange);
}

bool zq_is_served_after_lock(zq_request kind) {
  const row *found = row_of(kind);
  return found != NULL && found->after_lock;
}
