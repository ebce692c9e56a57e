/* One function for each kind of request. */
#ifndef ZQ_HANDLERS_H
#define ZQ_HANDLERS_H

#include "board.h"
#include "fields.h"
#include "protocol.h"
#include "zqsig/accel.h"
#include "zqsig/status.h"

/* A handler acts only once it has taken every field. Its reply is dropped unless it succeeds. */
typedef struct {
  zq_request kind;
  zq_cursor request;
  zq_cursor reply;
} zq_exchange;

/* Sets `status` to the result of a call into the library, which the board may measure. */
#define ZQ_LIBRARY_CALL(status, exchange, call) \
  do {                                          \
    zq_board_call_begins((exchange)->kind);     \
    (status) = (call);                          \
    zq_board_call_ends();                       \
  } while (0)

/* Ends the taking of fields, and gives the accelerator for `offload` (ZQSIG_OFFLOAD_*). */
zq_outcome zq_accept(const zq_exchange *exchange, unsigned offload, zqsig_accel **accel);

zq_outcome zq_handle_hash_start(zq_exchange *exchange);
zq_outcome zq_handle_hash_update(zq_exchange *exchange);
zq_outcome zq_handle_hash_output(zq_exchange *exchange);

zq_outcome zq_handle_keygen(zq_exchange *exchange);
zq_outcome zq_handle_sign(zq_exchange *exchange);
zq_outcome zq_handle_verify(zq_exchange *exchange);
zq_outcome zq_handle_mu_start(zq_exchange *exchange);
zq_outcome zq_handle_mu_update(zq_exchange *exchange);
zq_outcome zq_handle_mu_finish(zq_exchange *exchange);
zq_outcome zq_handle_prepare(zq_exchange *exchange);
zq_outcome zq_handle_release(zq_exchange *exchange);

#endif
