/* From a request's kind to its handler, for those that need no vault. */
#ifndef ZQ_DISPATCH_H
#define ZQ_DISPATCH_H

#include "session.h"

zq_outcome zq_dispatch(zq_exchange *exchange);

/* False for a kind that zq_dispatch does not know. */
bool zq_is_served_after_lock(zq_request kind);

#endif
