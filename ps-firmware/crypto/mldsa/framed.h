/* A message as the CPU and the logic both hash it. */
#ifndef ZQ_MLDSA_FRAMED_H
#define ZQ_MLDSA_FRAMED_H

#include <stddef.h>
#include <stdint.h>
#include "accel/feed.h"

enum { ZQ_MLDSA_MESSAGE_PIECES = 4 };

/* Either mu, or M' as pieces that are not empty. An empty M' has no pieces. */
typedef struct {
  const uint8_t *mu; /* 64 bytes, or NULL when the pieces apply */
  zq_piece pieces[ZQ_MLDSA_MESSAGE_PIECES];
  size_t piece_count;
  size_t total_bytes;
} zq_mldsa_message;

#endif
