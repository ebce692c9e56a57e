#include "stream/steps.h"

#include <string.h>

void zq_stream_turn_to(zqsig_stream *stream, zqsig_stream_part part, uint32_t offset,
                       uint32_t end) {
  stream->part = (uint8_t)part;
  stream->offset = offset;
  stream->run_end = end;
}

zqsig_status zq_stream_expect(zqsig_stream *stream, void *field, size_t bytes,
                              zq_stream_step *then) {
  stream->field = field;
  stream->field_end = stream->offset + bytes;
  stream->step = then;
  return ZQSIG_OK;
}

zqsig_status zq_stream_expect_message(zqsig_stream *stream, void *field, zq_stream_step *then) {
  stream->part = ZQSIG_STREAM_MESSAGE;
  stream->offset = 0;
  stream->field = field;
  stream->field_end = stream->message_bytes;
  stream->step = then;
  return ZQSIG_OK;
}

size_t zq_stream_prefix(uint8_t out[ZQ_STREAM_MAX_PREFIX_BYTES], const zqsig_stream_setup *setup) {
  /* The DER of 2.16.840.1.101.3.4.2.x, without x. */
  static const uint8_t hash_arc[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02};
  if (setup->scheme->family->forms == 0 || setup->form == ZQSIG_MLDSA_INTERNAL) return 0;

  size_t bytes = 0;
  out[bytes++] = setup->form == ZQSIG_MLDSA_PREHASH;
  out[bytes++] = (uint8_t)setup->context_bytes;
  if (setup->context_bytes > 0) memcpy(out + bytes, setup->context, setup->context_bytes);
  bytes += setup->context_bytes;
  if (setup->form == ZQSIG_MLDSA_PREHASH) {
    memcpy(out + bytes, hash_arc, sizeof hash_arc);
    bytes += sizeof hash_arc;
    out[bytes++] = (uint8_t)setup->hash;
  }
  return bytes;
}

zqsig_status zq_stream_match_key(zqsig_stream *stream, const uint8_t *computed,
                                 const uint8_t *trusted) {
  if (memcmp(computed, trusted, stream->scheme->key_hash_bytes) != 0) return ZQSIG_WRONG_KEY;
  stream->key_matches++;
  return ZQSIG_OK;
}

zqsig_status zq_stream_match_sha256(zqsig_stream *stream, zq_sha256 *of_key,
                                    const uint8_t trusted[ZQ_SHA256_BYTES]) {
  uint8_t computed[ZQ_SHA256_BYTES];
  zq_sha256_finish(of_key, computed, sizeof computed);
  return zq_stream_match_key(stream, computed, trusted);
}

zqsig_status zq_stream_match_whole_key(zqsig_stream *stream, const uint8_t *key,
                                       const uint8_t trusted[ZQ_SHA256_BYTES]) {
  zq_sha256 sha;
  zq_sha256_start(&sha);
  zq_sha256_update(&sha, key, stream->scheme->key_bytes);
  return zq_stream_match_sha256(stream, &sha, trusted);
}

zqsig_status zq_stream_conclude(zqsig_stream *stream, bool is_valid) {
  if (stream->key_matches != stream->scheme->family->key_passes) return ZQSIG_WRONG_KEY;
  if (!is_valid) return ZQSIG_INVALID_SIGNATURE;
  stream->verdict = ZQSIG_OK;
  return ZQSIG_OK;
}
