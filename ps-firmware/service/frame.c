#include "frame.h"

#include <string.h>

#include "board.h"
#include "fields.h"
#include "zqsig/status.h"

enum { VERSION_AT = 2, KIND_AT = 3, SEQUENCE_AT = 4, LENGTH_AT = 6, CHECKSUM_AT = 8 };
enum { CHECKSUM_BYTES = 4, HEADER_BYTES = CHECKSUM_AT + CHECKSUM_BYTES };

/* CRC-32 as in zlib. Payloads hold keys, so there is no table and no branch. */
static uint32_t checksum(const uint8_t *bytes, size_t count) {
  uint32_t remainder = UINT32_MAX;
  for (size_t i = 0; i < count; i++) {
    remainder ^= bytes[i];
#pragma GCC unroll 8
    for (unsigned bit = 0; bit < 8; bit++) {
      remainder = (remainder >> 1) ^ (0xEDB88320U & (0U - (remainder & 1U)));
    }
  }
  return ~remainder;
}

static bool is_sound(const uint8_t header[HEADER_BYTES]) {
  return header[0] == 'z' && header[1] == 'q' &&
         zq_load_number(header + CHECKSUM_AT, CHECKSUM_BYTES) == checksum(header, CHECKSUM_AT);
}

static void find_header(uint8_t header[HEADER_BYTES]) {
  memset(header, 0, HEADER_BYTES);
  while (!is_sound(header)) {
    memmove(header, header + 1, HEADER_BYTES - 1);
    if (!zq_board_read(header + HEADER_BYTES - 1, 1, ZQ_SILENCE_MS)) {
      memset(header, 0, HEADER_BYTES);
    }
  }
}

/* A payload is skipped whole, so that a frame inside it is never taken for a request. */
static void skip(size_t count) {
  uint8_t byte = 0;
  while (count > 0 && zq_board_read(&byte, 1, ZQ_SILENCE_MS)) count--;
}

zq_outcome zq_frame_receive(zq_frame *frame) {
  uint8_t header[HEADER_BYTES];
  find_header(header);
  const size_t length = zq_load_number(header + LENGTH_AT, 2);
  frame->kind = header[KIND_AT];
  frame->sequence = (uint16_t)zq_load_number(header + SEQUENCE_AT, 2);
  frame->length = 0;

  const bool known_version = header[VERSION_AT] == ZQ_PROTOCOL_VERSION;
  if (!known_version || length > ZQ_MAX_PAYLOAD_BYTES) {
    skip(length + CHECKSUM_BYTES);
    return known_version ? ZQ_REFUSED_TOO_LONG : ZQ_REFUSED_VERSION;
  }
  frame->length = (uint16_t)length;
  uint8_t trailer[CHECKSUM_BYTES];
  if (!zq_board_read(frame->payload, length, ZQ_SILENCE_MS) ||
      !zq_board_read(trailer, CHECKSUM_BYTES, ZQ_SILENCE_MS) ||
      zq_load_number(trailer, CHECKSUM_BYTES) != checksum(frame->payload, length)) {
    return ZQ_REFUSED_DAMAGED;
  }
  return ZQSIG_OK;
}

void zq_frame_send(const zq_frame *frame) {
  uint8_t header[HEADER_BYTES] = {'z', 'q', ZQ_PROTOCOL_VERSION, frame->kind};
  zq_store_number(header + SEQUENCE_AT, 2, frame->sequence);
  zq_store_number(header + LENGTH_AT, 2, frame->length);
  zq_store_number(header + CHECKSUM_AT, CHECKSUM_BYTES, checksum(header, CHECKSUM_AT));
  uint8_t trailer[CHECKSUM_BYTES];
  zq_store_number(trailer, CHECKSUM_BYTES, checksum(frame->payload, frame->length));
  zq_board_write(header, HEADER_BYTES);
  zq_board_write(frame->payload, frame->length);
  zq_board_write(trailer, CHECKSUM_BYTES);
}
