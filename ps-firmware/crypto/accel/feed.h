/* A message of any length on its way into the logic's sponge, within an operation's own job. */
#ifndef ZQ_FEED_H
#define ZQ_FEED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "zqsig/status.h"

typedef struct zq_job zq_job;

typedef struct {
  const uint8_t *data;
  size_t bytes;
} zq_piece;

/* The DMA memory takes it a chunk at a time, and the byte RAM a third of its pages at a time. */
enum { ZQ_FEED_CHUNK_BYTES = 4096, ZQ_FEED_PAGES = 12 };

typedef struct {
  const zq_piece *piece; /* the next to copy from */
  size_t copied;         /* of that piece */
  size_t left;           /* of all the pieces */
  unsigned offset;       /* of the chunk in the input */
  unsigned bytes;        /* of the chunk */
} zq_feed;

/* Copies the first chunk into the input. The pieces have `bytes` in all, and must stay. */
zq_feed zq_feed_begin(zq_job *job, const zq_piece *pieces, size_t bytes);

/* Ends a SHAKE256 input, or with `first` is all of it; the message is not empty. It passes through
 * ZQ_FEED_PAGES from `page`. If there are more chunks, this submits the list so far and takes
 * events of its own, so no other event may be due; and it reuses the input window, so all input but
 * the secret must have its load in that list. */
zqsig_status zq_feed_absorb(zq_job *job, zq_feed *feed, unsigned page, bool first);

#endif
