/* GeMSS-128, which is BROKEN: signature, message, and the key four times. Each pass evaluates the
 * public map at a point that depends on the pass before, and hashes the key afresh.
 * Bit strings start at the lowest bit of their first byte. */
#include "stream/steps.h"
#include "zqsig/config.h"

#if ZQSIG_WITH_BROKEN

#include <string.h>

#include "common/build.h"
#include "common/try.h"
#include "hash/sponge.h"

enum {
  PASSES = 4,
  VARIABLES = 186,
  EQUATIONS = 162,
  SIGNATURE_BITS = EQUATIONS + PASSES * (VARIABLES - EQUATIONS),
  SIGNATURE_BYTES = (SIGNATURE_BITS + 7) / 8,
  IMAGE_BYTES = (EQUATIONS + 7) / 8,
  MONOMIALS = 1 + VARIABLES * (VARIABLES + 1) / 2, /* the constant comes first */

  /* The first 160 equations come as a column for each monomial, and the last two each by itself. */
  COLUMN_WORDS = 5,
  COLUMN_EQUATIONS = 32 * COLUMN_WORDS,
  LONE_BYTES = MONOMIALS / 8,
  TAIL_BYTES = (EQUATIONS - COLUMN_EQUATIONS) * LONE_BYTES,
  KEY_BYTES = MONOMIALS * 4 * COLUMN_WORDS + TAIL_BYTES,
  PIECE_COLUMNS = 16, /* whole blocks of SHA-256, and a divisor of MONOMIALS */

  DIGEST_BYTES = 32,
  DIGEST_RATE = 200 - 2 * DIGEST_BYTES /* SHA3-256 */
};

typedef struct {
  union {
    zqsig_sponge sponge; /* until the key begins */
    struct {
      zq_sha256 sha;
      uint32_t piece[PIECE_COLUMNS][COLUMN_WORDS];
    };
  };
  uint32_t image[COLUMN_WORDS + 1]; /* of x, so far; the words only group its bytes */
  uint8_t x[(VARIABLES + 7) / 8 + 1];
  uint8_t key_hash[ZQ_SHA256_BYTES];
  uint8_t signature[SIGNATURE_BYTES];
  uint8_t digests[PASSES][IMAGE_BYTES];
  uint8_t pass;
  uint8_t i, j; /* the next monomial */
} state;

_Static_assert(sizeof(state) <= ZQSIG_STREAM_GEMSS_BYTES, "stream.h promises too little");

static zq_stream_step took_columns, took_lone_piece;

static unsigned bit_at(const uint8_t *bits, size_t place) {
  return bits[place / 8] >> place % 8 & 1;
}

static void flip(uint8_t *bits, size_t place, unsigned bit) {
  bits[place / 8] ^= (uint8_t)(bit << place % 8);
}

static void add_column(uint32_t *restrict sum, const uint32_t *restrict column) {
  ZQ_UNROLLED
  for (size_t w = 0; w < COLUMN_WORDS; w++) sum[w] ^= column[w];
}

/* The columns' order is (0,0), (0,1) ... (0,185), (1,1) ... */
static void add_columns(state *s, size_t column) {
  while (column < PIECE_COLUMNS) {
    const size_t in_row = (size_t)VARIABLES - s->j;
    const size_t count = in_row < PIECE_COLUMNS - column ? in_row : PIECE_COLUMNS - column;
    if (bit_at(s->x, s->i) != 0) {
      for (size_t k = 0, j = s->j; k < count; k++, j++) {
        if (bit_at(s->x, j) != 0) add_column(s->image, s->piece[column + k]);
      }
    }
    column += count;
    s->j = count == in_row ? ++s->i : (uint8_t)(s->j + count);
  }
}

/* A lone equation's order is (0,0), (1,0), (1,1), (2,0) ... Takes up to 8 coefficients, and returns
 * a word with the parity of their terms. */
static unsigned lone_terms(state *s, unsigned coefficients, unsigned left) {
  unsigned terms = 0;
  while (left > 0) {
    const unsigned in_row = s->i + 1U - s->j;
    const unsigned count = in_row < left ? in_row : left;
    if (bit_at(s->x, s->i) != 0) {
      const unsigned variables = (unsigned)(s->x[s->j / 8] | s->x[s->j / 8 + 1] << 8) >> s->j % 8;
      terms ^= coefficients & variables & ((1U << count) - 1);
    }
    coefficients >>= count;
    left -= count;
    s->j = count == in_row ? 0 : (uint8_t)(s->j + count);
    s->i = (uint8_t)(s->i + (count == in_row));
  }
  return terms;
}

/* The first EQUATIONS variables are in place, and the signature supplies the rest. */
static zqsig_status begin_pass(zqsig_stream *stream) {
  state *const s = stream->workspace;
  s->x[IMAGE_BYTES - 1] &= (1U << EQUATIONS % 8) - 1;
  memset(s->x + IMAGE_BYTES, 0, sizeof s->x - IMAGE_BYTES);
  for (size_t i = EQUATIONS; i < VARIABLES; i++) {
    flip(s->x, i, bit_at(s->signature, i + s->pass * (size_t)(VARIABLES - EQUATIONS)));
  }
  memset(s->image, 0, sizeof s->image);
  s->i = s->j = 0;
  zq_sha256_start(&s->sha);
  zq_stream_turn_to_key(stream);
  return zq_stream_expect(stream, s->piece, sizeof s->piece, took_columns);
}

static zqsig_status end_pass(zqsig_stream *stream) {
  state *const s = stream->workspace;
  ZQ_TRY(zq_stream_match_sha256(stream, &s->sha, s->key_hash));
  const uint8_t *const image = (const uint8_t *)s->image;
  const uint8_t *const digest = s->digests[PASSES - 1 - s->pass];
  if (++s->pass == PASSES) {
    return zq_stream_conclude(stream, memcmp(image, digest, IMAGE_BYTES) == 0);
  }
  for (size_t i = 0; i < IMAGE_BYTES; i++) s->x[i] = image[i] ^ digest[i];
  return begin_pass(stream);
}

/* No piece holds parts of both lone equations. */
static zqsig_status expect_lone_piece(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const size_t left = (zq_stream_left(stream) - 1) % LONE_BYTES + 1;
  return zq_stream_expect(stream, s->piece, left < sizeof s->piece ? left : sizeof s->piece,
                          took_lone_piece);
}

static zqsig_status took_lone_piece(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const uint8_t *const piece = (const uint8_t *)s->piece;
  const size_t left = zq_stream_left(stream);
  const size_t bytes = left % LONE_BYTES == 0 ? LONE_BYTES % sizeof s->piece : sizeof s->piece;
  zq_sha256_update(&s->sha, piece, bytes);

  const bool is_first = (left + bytes) % LONE_BYTES == 0;
  if (is_first) s->i = s->j = 0;
  unsigned terms = is_first ? (piece[0] & 1U) ^ lone_terms(s, piece[0] >> 1, 7) : 0;
  for (size_t at = is_first; at < bytes; at++) terms ^= lone_terms(s, piece[at], 8);
  for (unsigned half = 4; half > 0; half /= 2) terms ^= terms >> half;
  flip((uint8_t *)s->image, EQUATIONS - 1 - left / LONE_BYTES, terms & 1);
  return left > 0 ? expect_lone_piece(stream) : end_pass(stream);
}

static zqsig_status took_columns(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const bool has_constant = stream->offset == sizeof s->piece;
  zq_sha256_update(&s->sha, (const uint8_t *)s->piece, sizeof s->piece);
  if (has_constant) add_column(s->image, s->piece[0]);
  add_columns(s, has_constant);
  return zq_stream_left(stream) > TAIL_BYTES
             ? zq_stream_expect(stream, s->piece, sizeof s->piece, took_columns)
             : expect_lone_piece(stream);
}

static zqsig_status took_message(zqsig_stream *stream) {
  state *const s = stream->workspace;
  uint8_t digest[DIGEST_BYTES];
  for (size_t k = 0; k < PASSES; k++) {
    if (k > 0) {
      zq_sponge_start(&s->sponge, stream->accel, DIGEST_RATE, ZQ_SHA3_SUFFIX);
      zq_sponge_absorb(&s->sponge, digest, sizeof digest);
    }
    ZQ_TRY(zq_sponge_squeeze(&s->sponge, digest, sizeof digest));
    memcpy(s->digests[k], digest, IMAGE_BYTES);
    s->digests[k][IMAGE_BYTES - 1] &= (1U << EQUATIONS % 8) - 1;
  }
  memcpy(s->x, s->signature, IMAGE_BYTES);
  return begin_pass(stream);
}

static void absorb_message(zqsig_stream *stream, const uint8_t *chunk, size_t bytes) {
  state *const s = stream->workspace;
  zq_sponge_absorb(&s->sponge, chunk, bytes);
}

static zqsig_status took_signature(zqsig_stream *stream) {
  state *const s = stream->workspace;
  if (s->signature[SIGNATURE_BYTES - 1] >> SIGNATURE_BITS % 8 != 0) return ZQSIG_INVALID_SIGNATURE;
  zq_sponge_start(&s->sponge, stream->accel, DIGEST_RATE, ZQ_SHA3_SUFFIX);
  return zq_stream_expect_message(stream, NULL, took_message);
}

static zqsig_status start(zqsig_stream *stream, const zqsig_stream_setup *setup) {
  state *const s = stream->workspace;
  memcpy(s->key_hash, setup->key_hash, sizeof s->key_hash);
  zq_stream_turn_to_signature(stream);
  return zq_stream_expect(stream, s->signature, sizeof s->signature, took_signature);
}

const zqsig_stream_scheme zqsig_stream_broken_gemss_128 = {
    .name = "gemss-128",
    .key_bytes = KEY_BYTES,
    .signature_bytes = SIGNATURE_BYTES,
    .workspace_bytes = ZQSIG_STREAM_GEMSS_BYTES,
    .key_hash_bytes = ZQ_SHA256_BYTES,
    .family = &(const zq_stream_family){
        .start = start, .absorb_message = absorb_message, .key_passes = PASSES}};

#endif
