/* The firmware's one session, as the link sees it. */
#ifndef ZQ_SERVICE_H
#define ZQ_SERVICE_H

#include "session.h"

/* Once, before any request. */
void zq_service_start(void);

/* Serves a request, in turn with the application's tasks. It sets the exchange's session. */
zq_outcome zq_service_exchange(zq_exchange *exchange);

/* Wipes all that an earlier host left open. */
void zq_service_forget(void);

/* The system supplies these: between them, no other task is inside the service. */
void zq_turn_begin(void);
void zq_turn_end(void);

/* And this: a clock, which wraps. */
uint32_t zq_milliseconds(void);

#endif
