/* What the stream requests share with those of tokens. */
#ifndef ZQ_STREAM_HANDLERS_H
#define ZQ_STREAM_HANDLERS_H

#include "service/handlers.h"
#include "zqsig/stream.h"

/* Replies with what the stream wants next. */
zq_outcome zq_put_want(zq_exchange *exchange, const zqsig_stream *stream);

#endif
