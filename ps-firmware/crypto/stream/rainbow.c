/* Rainbow Ia classic, which is BROKEN: signature, message, key. The key is one column of 64
 * coefficients for each monomial x[i] x[j]. A column is added, unscaled, to the sum kept for its
 * monomial's value, and the sums are scaled once at the end. */
#include "stream/steps.h"
#include "zqsig/config.h"

#if ZQSIG_WITH_BROKEN

#include <string.h>

#include "common/build.h"
#include "common/try.h"

enum {
  VARIABLES = 100,
  SALT_BYTES = 16,
  COLUMN_BYTES = 32,
  COLUMN_WORDS = COLUMN_BYTES / 4,
  KEY_BYTES = VARIABLES * (VARIABLES + 1) / 2 * COLUMN_BYTES,
  PIECE_COLUMNS = 10, /* whole blocks of SHA-256, and a divisor of the key */
  FIELD_SIZE = 16
};

typedef struct {
  zq_sha256 sha;
  uint32_t sums[FIELD_SIZE][COLUMN_WORDS];
  uint32_t piece[PIECE_COLUMNS][COLUMN_WORDS];
  uint8_t key_hash[ZQ_SHA256_BYTES];
  uint8_t target[COLUMN_BYTES];
  uint8_t x[VARIABLES];
  uint8_t multiples[FIELD_SIZE]; /* of x[i] */
  uint8_t salt[SALT_BYTES];
  uint8_t i, j; /* the next monomial */
} state;

_Static_assert(sizeof(state) <= ZQSIG_STREAM_RAINBOW_BYTES, "stream.h promises too little");

/* GF(4) = GF(2)[a] / (a^2 + a + 1), and GF(16) = GF(4)[y] / (y^2 + y + a). These multiply the
 * element in each half-byte of a word by a, and by y. */
static uint32_t times_a(uint32_t word) {
  const uint32_t high = word & 0xAAAAAAAAU;
  return (word & 0x55555555U) << 1 ^ high ^ high >> 1;
}

static uint32_t times_y(uint32_t word) {
  const uint32_t high = word & 0xCCCCCCCCU;
  return (word & 0x33333333U) << 2 ^ high ^ times_a(high >> 2);
}

static uint32_t scale(uint32_t word, unsigned by) {
  const uint32_t basis[4] = {word, times_a(word), times_y(word), times_y(times_a(word))};
  uint32_t product = 0;
  for (unsigned bit = 0; bit < 4; bit++) {
    if ((by >> bit & 1) != 0) product ^= basis[bit];
  }
  return product;
}

static void begin_row(state *s) {
  const uint32_t products[2] = {scale(0x76543210U, s->x[s->i]), scale(0xFEDCBA98U, s->x[s->i])};
  for (unsigned value = 0; value < FIELD_SIZE; value++) {
    s->multiples[value] = products[value / 8] >> 4 * (value % 8) & 0xF;
  }
}

static void add_column(uint32_t *restrict sum, const uint32_t *restrict column) {
  ZQ_UNROLLED
  for (size_t w = 0; w < COLUMN_WORDS; w++) sum[w] ^= column[w];
}

/* The sum for a value also counts for each of its bits, so only four need scaling. */
static bool hits_target(state *s) {
  uint32_t total[COLUMN_WORDS] = {0};
  for (unsigned bit = FIELD_SIZE / 2; bit > 0; bit /= 2) {
    for (unsigned rest = 1; rest < bit; rest++) {
      add_column(s->sums[bit], s->sums[bit + rest]);
      add_column(s->sums[rest], s->sums[bit + rest]);
    }
    for (size_t w = 0; w < COLUMN_WORDS; w++) total[w] ^= scale(s->sums[bit][w], bit);
  }
  return memcmp(total, s->target, sizeof total) == 0;
}

static zqsig_status took_piece(zqsig_stream *stream) {
  state *const s = stream->workspace;
  zq_sha256_update(&s->sha, (const uint8_t *)s->piece, sizeof s->piece);
  size_t j = s->j;
  for (size_t column = 0; column < PIECE_COLUMNS; column++) {
    const unsigned value = s->multiples[s->x[j]];
    if (value != 0) add_column(s->sums[value], s->piece[column]);
    if (++j == VARIABLES && ++s->i < VARIABLES) {
      begin_row(s);
      j = s->i;
    }
  }
  s->j = (uint8_t)j;
  if (zq_stream_left(stream) > 0) {
    return zq_stream_expect(stream, s->piece, sizeof s->piece, took_piece);
  }
  ZQ_TRY(zq_stream_match_sha256(stream, &s->sha, s->key_hash));
  return zq_stream_conclude(stream, hits_target(s));
}

static zqsig_status took_message(zqsig_stream *stream) {
  state *const s = stream->workspace;
  zq_sha256_finish(&s->sha, s->target, sizeof s->target);
  zq_sha256_start(&s->sha);
  zq_sha256_update(&s->sha, s->target, sizeof s->target);
  zq_sha256_update(&s->sha, s->salt, sizeof s->salt);
  zq_sha256_finish(&s->sha, s->target, sizeof s->target);

  zq_sha256_start(&s->sha);
  begin_row(s);
  zq_stream_turn_to_key(stream);
  return zq_stream_expect(stream, s->piece, sizeof s->piece, took_piece);
}

static void absorb_message(zqsig_stream *stream, const uint8_t *chunk, size_t bytes) {
  state *const s = stream->workspace;
  zq_sha256_update(&s->sha, chunk, bytes);
}

static zqsig_status took_signature(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const uint8_t *const signature = (const uint8_t *)s->piece;
  for (size_t i = 0; i < VARIABLES; i++) s->x[i] = signature[i / 2] >> 4 * (i % 2) & 0xF;
  memcpy(s->salt, signature + VARIABLES / 2, sizeof s->salt);
  zq_sha256_start(&s->sha);
  return zq_stream_expect_message(stream, NULL, took_message);
}

static zqsig_status start(zqsig_stream *stream, const zqsig_stream_setup *setup) {
  state *const s = stream->workspace;
  memcpy(s->key_hash, setup->key_hash, sizeof s->key_hash);
  zq_stream_turn_to_signature(stream);
  return zq_stream_expect(stream, s->piece, zq_stream_left(stream), took_signature);
}

const zqsig_stream_scheme zqsig_stream_broken_rainbow_i = {
    .name = "rainbow-i",
    .key_bytes = KEY_BYTES,
    .signature_bytes = VARIABLES / 2 + SALT_BYTES,
    .workspace_bytes = ZQSIG_STREAM_RAINBOW_BYTES,
    .key_hash_bytes = ZQ_SHA256_BYTES,
    .family = &(const zq_stream_family){
        .start = start, .absorb_message = absorb_message, .key_passes = 1}};

#endif
