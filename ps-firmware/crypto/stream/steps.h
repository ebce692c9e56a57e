/* How a scheme plugs into zqsig_stream. A verifier is a chain of steps. Each asks for one field,
 * and names the step that runs once the field is whole in the workspace. So no scheme sees a chunk,
 * but for those of the message, which it only hashes. */
#ifndef ZQ_STREAM_STEPS_H
#define ZQ_STREAM_STEPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hash/sha256.h"
#include "zqsig/stream.h"

/* Ends in a call of zq_stream_expect, zq_stream_expect_message or zq_stream_conclude, or fails. */
typedef zqsig_status zq_stream_step(zqsig_stream *stream);

typedef struct zq_stream_family {
  /* The first step. The workspace is zeroed, and the setup has been checked against the below. */
  zqsig_status (*start)(zqsig_stream *stream, const zqsig_stream_setup *setup);
  void (*absorb_message)(zqsig_stream *stream, const uint8_t *chunk, size_t bytes);
  uint8_t key_passes;
  uint8_t forms; /* bit f for form f; 0 if the scheme signs bare messages, with no context */
  bool signature_may_be_shorter;
} zq_stream_family;

enum {
  ZQ_STREAM_FIPS_FORMS =
      1 << ZQSIG_MLDSA_PURE | 1 << ZQSIG_MLDSA_PREHASH | 1 << ZQSIG_MLDSA_INTERNAL,
  ZQ_STREAM_MAX_PREFIX_BYTES = 2 + ZQSIG_MLDSA_MAX_CONTEXT_BYTES + 11
};

/* The fields that follow come from this run of the key or the signature. */
void zq_stream_turn_to(zqsig_stream *stream, zqsig_stream_part part, uint32_t offset, uint32_t end);

static inline void zq_stream_turn_to_key(zqsig_stream *stream) {
  zq_stream_turn_to(stream, ZQSIG_STREAM_KEY, 0, stream->scheme->key_bytes);
}

static inline void zq_stream_turn_to_signature(zqsig_stream *stream) {
  zq_stream_turn_to(stream, ZQSIG_STREAM_SIGNATURE, 0, stream->signature_bytes);
}

/* How much of the run is still to come. */
static inline uint32_t zq_stream_left(const zqsig_stream *stream) {
  return stream->run_end - (uint32_t)stream->offset;
}

zqsig_status zq_stream_expect(zqsig_stream *stream, void *field, size_t bytes,
                              zq_stream_step *then);

/* The whole message. It goes to `field` if that is given, and otherwise to absorb_message. */
zqsig_status zq_stream_expect_message(zqsig_stream *stream, void *field, zq_stream_step *then);

/* Writes what FIPS 204 and FIPS 205 put before the message to make M'. Returns its length. */
size_t zq_stream_prefix(uint8_t out[ZQ_STREAM_MAX_PREFIX_BYTES], const zqsig_stream_setup *setup);

/* One of these must succeed for each pass of the key, or no verdict is good. */
zqsig_status zq_stream_match_key(zqsig_stream *stream, const uint8_t *computed,
                                 const uint8_t *trusted);
zqsig_status zq_stream_match_sha256(zqsig_stream *stream, zq_sha256 *of_key,
                                    const uint8_t trusted[ZQ_SHA256_BYTES]);
zqsig_status zq_stream_match_whole_key(zqsig_stream *stream, const uint8_t *key,
                                       const uint8_t trusted[ZQ_SHA256_BYTES]);

zqsig_status zq_stream_conclude(zqsig_stream *stream, bool is_valid);

#endif
