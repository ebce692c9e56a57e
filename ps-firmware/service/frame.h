/* Frames on the board's link. */
#ifndef ZQ_FRAME_H
#define ZQ_FRAME_H

#include <stdint.h>

#include "protocol.h"

typedef struct {
  uint8_t kind;
  uint16_t sequence;
  uint16_t length;
  uint8_t payload[ZQ_MAX_PAYLOAD_BYTES];
} zq_frame;

/* Waits for a sound header, skipping noise, and takes its payload. Returns ZQSIG_OK or a refusal;
 * either way, kind and sequence are set. */
zq_outcome zq_frame_receive(zq_frame *frame);

void zq_frame_send(const zq_frame *frame);

#endif
