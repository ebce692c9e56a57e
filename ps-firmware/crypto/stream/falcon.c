/* Falcon: signature, message, key. Only s2 and h are held, and each is decoded from the room of h.
 * The message's polynomial c is never stored: each coefficient goes into the norm as it is drawn.
 */
#include <string.h>

#include "common/try.h"
#include "hash/sponge.h"
#include "stream/falcon_ring.h"
#include "stream/steps.h"

enum {
  SIGNATURE_HEADER = 0x30, /* plus log2(n); the key's header is log2(n) alone */
  NONCE_BYTES = 40,
  KEY_BITS = 14,
  MAX_MAGNITUDE = 2047,
  DRAW_BYTES = ZQ_SHAKE256_RATE
};

typedef struct {
  uint8_t log_n;
  uint16_t padded_bytes;
  uint32_t norm_bound; /* squared, and inclusive */
  void (*product)(int16_t *a, int16_t *b);
} params;

typedef struct {
  zqsig_sponge sponge;
  uint8_t key_hash[ZQ_SHA256_BYTES];
  int16_t polys[]; /* s2, then h */
} state;

_Static_assert(sizeof(state) + sizeof(int16_t[2][512]) <= ZQSIG_STREAM_FALCON_512_BYTES &&
                   sizeof(state) + sizeof(int16_t[2][1024]) <= ZQSIG_STREAM_FALCON_1024_BYTES,
               "stream.h promises too little");

static const params *params_of(const zqsig_stream *stream) {
  return stream->scheme->params;
}

static size_t degree(const zqsig_stream *stream) {
  return (size_t)1 << params_of(stream)->log_n;
}

/* A field arrives at the end of h, from where the key can be unpacked in place. */
static uint8_t *encoded(const zqsig_stream *stream, size_t bytes) {
  state *const s = stream->workspace;
  return (uint8_t *)(s->polys + 2 * degree(stream)) - bytes;
}

/* Each coefficient is a sign, seven low bits, and the high bits in unary. Returns the place after
 * the last byte used, or NULL for anything that the signer would not write. */
static const uint8_t *decompress(int16_t *s2, size_t n, const uint8_t *in, const uint8_t *end) {
  uint32_t window = 0;
  unsigned held = 0; /* bits of the window not yet used: under 8 */
  for (size_t i = 0; i < n; i++) {
    if (in == end) return NULL;
    window = window << 8 | *in++;
    const bool negative = (window >> held & 0x80) != 0;
    int32_t magnitude = (int32_t)(window >> held & 0x7F);
    for (;; magnitude += 0x80) {
      if (held == 0) {
        if (in == end) return NULL;
        window = *in++;
        held = 8;
      }
      if ((window >> --held & 1) != 0) break;
    }
    if (magnitude > MAX_MAGNITUDE || (negative && magnitude == 0)) return NULL;
    s2[i] = (int16_t)(negative ? -magnitude : magnitude);
  }
  return (window & ((1U << held) - 1)) == 0 ? in : NULL;
}

static bool is_padding(const uint8_t *next, const uint8_t *end) {
  while (next != end && *next == 0) next++;
  return next == end;
}

static bool unpack_key(int16_t *h, size_t n, const uint8_t *in) {
  uint32_t window = 0;
  unsigned held = 0;
  for (size_t i = 0; i < n; i++) {
    for (; held < KEY_BITS; held += 8) window = window << 8 | *in++;
    held -= KEY_BITS;
    h[i] = (int16_t)(window >> held & ((1U << KEY_BITS) - 1));
    if (h[i] >= ZQ_FALCON_Q) return false;
  }
  return true;
}

/* Stops growing once it is out of every bound, so that it cannot wrap. In: |value| < q. */
static uint32_t add_square(uint32_t norm, int32_t value) {
  return norm >> 31 != 0 ? norm : norm + (uint32_t)(value * value);
}

/* Adds the squares of s1 = c - s2 h, where c comes from the sponge through `drawn`. */
static zqsig_status add_s1(uint32_t *norm, zqsig_sponge *sponge, uint8_t drawn[DRAW_BYTES],
                           const int16_t *s2_h, size_t n) {
  uint32_t sum = *norm;
  uint32_t all_of_c = 0;
  size_t i = 0;
  /* One draw in 16 is refused. Only a broken Keccak core could need twice n, or give c = 0. */
  for (size_t draws = 0; i < n && draws < 2 * n; draws += DRAW_BYTES / 2) {
    ZQ_TRY(zq_sponge_squeeze(sponge, drawn, DRAW_BYTES));
    for (const uint8_t *at = drawn; at != drawn + DRAW_BYTES && i < n; at += 2) {
      const uint32_t draw = (uint32_t)at[0] << 8 | at[1];
      if (draw >= 5 * ZQ_FALCON_Q) continue;
      const uint32_t raised = draw + ZQ_FALCON_Q + ZQ_FALCON_Q / 2 - (uint32_t)s2_h[i++];
      sum = add_square(sum, (int32_t)(raised % ZQ_FALCON_Q) - ZQ_FALCON_Q / 2);
      all_of_c |= draw;
    }
  }
  *norm = sum;
  return i == n && all_of_c != 0 ? ZQSIG_OK : ZQSIG_ACCEL_FAULT;
}

static zqsig_status took_key(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const size_t n = degree(stream);
  int16_t *const s2 = s->polys;
  int16_t *const h = s->polys + n;
  const uint8_t *const key = encoded(stream, stream->scheme->key_bytes);
  ZQ_TRY(zq_stream_match_whole_key(stream, key, s->key_hash));
  if (key[0] != params_of(stream)->log_n || !unpack_key(h, n, key + 1)) return ZQSIG_BAD_KEY;

  uint32_t norm = 0;
  for (size_t i = 0; i < n; i++) norm = add_square(norm, s2[i]);
  params_of(stream)->product(s2, h);
  ZQ_TRY(add_s1(&norm, &s->sponge, (uint8_t *)h, s2, n));
  return zq_stream_conclude(stream, norm <= params_of(stream)->norm_bound);
}

static zqsig_status took_message(zqsig_stream *stream) {
  const size_t key_bytes = stream->scheme->key_bytes;
  zq_stream_turn_to_key(stream);
  return zq_stream_expect(stream, encoded(stream, key_bytes), key_bytes, took_key);
}

static void absorb_message(zqsig_stream *stream, const uint8_t *chunk, size_t bytes) {
  state *const s = stream->workspace;
  zq_sponge_absorb(&s->sponge, chunk, bytes);
}

static zqsig_status took_signature(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const uint8_t *const signature = encoded(stream, stream->signature_bytes);
  const uint8_t *const nonce = signature + 1;
  const uint8_t *const end = signature + stream->signature_bytes;
  const uint8_t *const rest = decompress(s->polys, degree(stream), nonce + NONCE_BYTES, end);
  const bool padded = stream->signature_bytes == params_of(stream)->padded_bytes;
  if (signature[0] != SIGNATURE_HEADER + params_of(stream)->log_n || rest == NULL ||
      !(padded ? is_padding(rest, end) : rest == end)) {
    return ZQSIG_INVALID_SIGNATURE;
  }
  zq_shake256_start(&s->sponge, stream->accel);
  zq_sponge_absorb(&s->sponge, nonce, NONCE_BYTES);
  return zq_stream_expect_message(stream, NULL, took_message);
}

static zqsig_status start(zqsig_stream *stream, const zqsig_stream_setup *setup) {
  state *const s = stream->workspace;
  const size_t bytes = stream->signature_bytes;
  if (bytes <= 1 + NONCE_BYTES) return ZQSIG_INVALID_SIGNATURE;
  memcpy(s->key_hash, setup->key_hash, sizeof s->key_hash);
  zq_stream_turn_to_signature(stream);
  return zq_stream_expect(stream, encoded(stream, bytes), bytes, took_signature);
}

static const zq_stream_family falcon = {.start = start,
                                        .absorb_message = absorb_message,
                                        .key_passes = 1,
                                        .signature_may_be_shorter = true};

/* No s2 within the norm's bound needs a longer signature than these. */
const zqsig_stream_scheme zqsig_stream_falcon_512 = {
    .name = "falcon-512",
    .key_bytes = 1 + 512 * KEY_BITS / 8,
    .signature_bytes = 752,
    .workspace_bytes = ZQSIG_STREAM_FALCON_512_BYTES,
    .key_hash_bytes = ZQ_SHA256_BYTES,
    .family = &falcon,
    .params = &(const params){9, 666, 34034726, zq_falcon_product_512}};

const zqsig_stream_scheme zqsig_stream_falcon_1024 = {
    .name = "falcon-1024",
    .key_bytes = 1 + 1024 * KEY_BITS / 8,
    .signature_bytes = 1462,
    .workspace_bytes = ZQSIG_STREAM_FALCON_1024_BYTES,
    .key_hash_bytes = ZQ_SHA256_BYTES,
    .family = &falcon,
    .params = &(const params){10, 1280, 70265242, zq_falcon_product_1024}};
