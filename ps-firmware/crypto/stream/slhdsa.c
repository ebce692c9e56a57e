/* SLH-DSA and SPHINCS+: key, R, message, and the rest of the signature, which is in the order of
 * its use and is taken a node at a time. FORS roots and the ends of WOTS+ chains go straight into
 * the open hash of their list. */
#include <string.h>

#include "common/try.h"
#include "stream/slh_hash.h"
#include "stream/steps.h"

enum {
  CHAIN_END = 15, /* w - 1 */
  CHECKSUM_DIGITS = 3,
  MAX_DIGEST_BYTES = 49
};

/* FIPS 205, table 2. */
typedef struct {
  const zq_slh_kind *kind;
  uint8_t n;
  uint8_t layers;      /* d */
  uint8_t tree_height; /* h' */
  uint8_t fors_height; /* a */
  uint8_t fors_trees;  /* k */
} params;

typedef struct {
  zq_slh_hasher hasher;
  zq_slh_state list; /* H_msg, and then each T */
  zq_slh_address address;
  uint8_t r_and_key[3 * ZQ_SLH_MAX_N]; /* R, PK.seed and PK.root, with no gaps */
  union {
    struct { /* until the message begins */
      uint8_t key_hash[ZQ_SHA256_BYTES];
      uint8_t prefix[ZQ_STREAM_MAX_PREFIX_BYTES];
      uint16_t prefix_bytes;
    };
    struct { /* after it */
      zq_slh_state scratch;
      uint8_t digest[MAX_DIGEST_BYTES];
      uint8_t node[ZQ_SLH_MAX_N];
      uint8_t arrived[ZQ_SLH_MAX_N];
      uint8_t fors_tree;
      uint16_t checksum;
      uint32_t leaf; /* in the present tree of the hypertree */
    };
  };
} state;

_Static_assert(sizeof(state) <= ZQSIG_STREAM_SLHDSA_BYTES, "stream.h promises too little");

static zq_stream_step took_fors_leaf, took_chain;

static const params *params_of(const zqsig_stream *stream) {
  return stream->scheme->params;
}

static zqsig_status expect_node(zqsig_stream *stream, zq_stream_step *then) {
  state *const s = stream->workspace;
  return zq_stream_expect(stream, s->arrived, s->hasher.n, then);
}

static void set_type(zq_slh_address *address, zq_slh_address_type type, uint32_t key_pair) {
  address->type = (uint8_t)type;
  address->key_pair = key_pair;
  address->height = 0;
  address->index = 0;
}

/* Replaces `node` by its parent, given its sibling in `arrived`. */
static zqsig_status climb(state *s) {
  const zq_slh_kind *const kind = s->hasher.kind;
  const bool is_right = (s->address.index & 1) != 0;
  s->address.height++;
  s->address.index >>= 1;
  zq_slh_open(&s->hasher, &s->scratch, &s->address);
  kind->add(&s->scratch, is_right ? s->arrived : s->node, s->hasher.n);
  kind->add(&s->scratch, is_right ? s->node : s->arrived, s->hasher.n);
  return kind->finish(&s->scratch, s->node, s->hasher.n);
}

/* ---- The hypertree ---- */

/* `node` is what this layer signs. */
static zqsig_status begin_layer(zqsig_stream *stream) {
  state *const s = stream->workspace;
  set_type(&s->address, ZQ_SLH_WOTS_KEY, s->leaf);
  zq_slh_open(&s->hasher, &s->list, &s->address);
  s->address.type = ZQ_SLH_WOTS_HASH;
  s->checksum = 0;
  return expect_node(stream, took_chain);
}

static zqsig_status took_tree_sibling(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const params *const p = params_of(stream);
  ZQ_TRY(climb(s));
  if (s->address.height < p->tree_height) return expect_node(stream, took_tree_sibling);
  if (++s->address.layer == p->layers) {
    return zq_stream_conclude(stream, memcmp(s->node, s->r_and_key + 2 * p->n, p->n) == 0);
  }
  s->leaf = (uint32_t)s->address.tree & ((1U << p->tree_height) - 1);
  s->address.tree >>= p->tree_height;
  return begin_layer(stream);
}

/* Where a chain starts: each half-byte of `node` in turn, and then those of their checksum. */
static unsigned next_digit(state *s) {
  const size_t chain = s->address.height;
  const size_t node_digits = 2 * s->hasher.n;
  if (chain >= node_digits) {
    return s->checksum >> 4 * (node_digits + CHECKSUM_DIGITS - 1 - chain) & CHAIN_END;
  }
  const unsigned digit = s->node[chain / 2] >> (chain % 2 == 0 ? 4 : 0) & CHAIN_END;
  s->checksum = (uint16_t)(s->checksum + CHAIN_END - digit);
  return digit;
}

static zqsig_status took_chain(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const zq_slh_kind *const kind = s->hasher.kind;
  const size_t n = s->hasher.n;
  const unsigned digit = next_digit(s);
  s->address.index = digit;
  ZQ_TRY(kind->chain(&s->hasher, &s->scratch, &s->address, s->arrived, CHAIN_END - digit));
  kind->add(&s->list, s->arrived, n);
  if (++s->address.height < 2 * n + CHECKSUM_DIGITS) return expect_node(stream, took_chain);

  ZQ_TRY(kind->finish(&s->list, s->node, n));
  set_type(&s->address, ZQ_SLH_TREE, 0);
  s->address.index = s->leaf;
  return expect_node(stream, took_tree_sibling);
}

/* ---- FORS ---- */

static zqsig_status took_fors_sibling(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const params *const p = params_of(stream);
  ZQ_TRY(climb(s));
  if (s->address.height < p->fors_height) return expect_node(stream, took_fors_sibling);
  p->kind->add(&s->list, s->node, p->n);
  if (++s->fors_tree < p->fors_trees) return expect_node(stream, took_fors_leaf);
  ZQ_TRY(p->kind->finish(&s->list, s->node, p->n));
  return begin_layer(stream);
}

/* FIPS 205 reads the digest from each byte's highest bit, and round 3 from its lowest. */
static uint32_t fors_index(const uint8_t *digest, size_t tree, size_t height, bool is_round_3) {
  uint32_t index = 0;
  for (size_t i = 0, bit = tree * height; i < height; i++, bit++) {
    const uint32_t byte = digest[bit / 8];
    index |=
        is_round_3 ? (byte >> bit % 8 & 1) << i : (byte >> (7 - bit % 8) & 1) << (height - 1 - i);
  }
  return index;
}

static const zq_stream_family sphincs;

static zqsig_status took_fors_leaf(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const params *const p = params_of(stream);
  const uint32_t index =
      (uint32_t)s->fors_tree << p->fors_height |
      fors_index(s->digest, s->fors_tree, p->fors_height, stream->scheme->family == &sphincs);
  set_type(&s->address, ZQ_SLH_FORS_TREE, s->leaf);
  s->address.index = index;
  memcpy(s->node, s->arrived, p->n);
  ZQ_TRY(p->kind->chain(&s->hasher, &s->scratch, &s->address, s->node, 1));
  s->address.index = index;
  return expect_node(stream, took_fors_sibling);
}

/* ---- The key and the message ---- */

static size_t whole_bytes(size_t bits) {
  return (bits + 7) / 8;
}

/* The low `bits`, 1 to 64, of a big-endian number of as few bytes as hold them. */
static uint64_t load_index(const uint8_t *in, size_t bits) {
  uint64_t index = in[0] & 0xFFU >> (8 * whole_bytes(bits) - bits);
  for (size_t i = 1; i < whole_bytes(bits); i++) index = index << 8 | in[i];
  return index;
}

static zqsig_status took_message(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const params *const p = params_of(stream);
  const size_t tree_bits = (size_t)(p->layers - 1) * p->tree_height;
  const size_t tree_at = whole_bytes((size_t)p->fors_trees * p->fors_height);
  const size_t leaf_at = tree_at + whole_bytes(tree_bits);
  ZQ_TRY(zq_slh_digest(&s->hasher, &s->list, s->r_and_key, s->digest,
                       leaf_at + whole_bytes(p->tree_height)));
  s->address.tree = load_index(s->digest + tree_at, tree_bits);
  s->leaf = (uint32_t)load_index(s->digest + leaf_at, p->tree_height);
  s->fors_tree = 0;
  set_type(&s->address, ZQ_SLH_FORS_ROOTS, s->leaf);
  zq_slh_open(&s->hasher, &s->list, &s->address);
  zq_stream_turn_to(stream, ZQSIG_STREAM_SIGNATURE, p->n, stream->signature_bytes);
  return expect_node(stream, took_fors_leaf);
}

static void absorb_message(zqsig_stream *stream, const uint8_t *chunk, size_t bytes) {
  state *const s = stream->workspace;
  s->hasher.kind->add(&s->list, chunk, bytes);
}

static zqsig_status took_r(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const params *const p = params_of(stream);
  p->kind->start(&s->list, stream->accel);
  p->kind->add(&s->list, s->r_and_key, (size_t)3 * p->n);
  p->kind->add(&s->list, s->prefix, s->prefix_bytes);
  return zq_stream_expect_message(stream, NULL, took_message);
}

static zqsig_status took_key(zqsig_stream *stream) {
  state *const s = stream->workspace;
  const params *const p = params_of(stream);
  const uint8_t *const key = s->r_and_key + p->n;
  ZQ_TRY(zq_stream_match_whole_key(stream, key, s->key_hash));
  zq_slh_prepare(&s->hasher, p->kind, stream->accel, key, p->n);
  zq_stream_turn_to(stream, ZQSIG_STREAM_SIGNATURE, 0, p->n);
  return zq_stream_expect(stream, s->r_and_key, p->n, took_r);
}

static zqsig_status start(zqsig_stream *stream, const zqsig_stream_setup *setup) {
  state *const s = stream->workspace;
  memcpy(s->key_hash, setup->key_hash, sizeof s->key_hash);
  s->prefix_bytes = (uint16_t)zq_stream_prefix(s->prefix, setup);
  zq_stream_turn_to_key(stream);
  return zq_stream_expect(stream, s->r_and_key + params_of(stream)->n, zq_stream_left(stream),
                          took_key);
}

static const zq_stream_family slhdsa = {.start = start,
                                        .absorb_message = absorb_message,
                                        .key_passes = 1,
                                        .forms = ZQ_STREAM_FIPS_FORMS};
static const zq_stream_family sphincs = {
    .start = start, .absorb_message = absorb_message, .key_passes = 1};

#define SCHEME(SYMBOL, NAME, FAMILY, KIND, N, D, HEIGHT, A, K)                        \
  const zqsig_stream_scheme zqsig_stream_##FAMILY##_##SYMBOL = {                      \
      .name = (NAME),                                                                 \
      .key_bytes = 2 * (N),                                                           \
      .signature_bytes =                                                              \
          (N) * (1 + (K) * (1 + (A)) + (D) * (2 * (N) + CHECKSUM_DIGITS + (HEIGHT))), \
      .workspace_bytes = ZQSIG_STREAM_SLHDSA_BYTES,                                   \
      .key_hash_bytes = ZQ_SHA256_BYTES,                                              \
      .family = &(FAMILY),                                                            \
      .params = &(const params){&zq_slh_##KIND, N, D, HEIGHT, A, K}}

SCHEME(sha2_128s, "slh-dsa-sha2-128s", slhdsa, sha256, 16, 7, 9, 12, 14);
SCHEME(sha2_128f, "slh-dsa-sha2-128f", slhdsa, sha256, 16, 22, 3, 6, 33);
SCHEME(sha2_192s, "slh-dsa-sha2-192s", slhdsa, sha512, 24, 7, 9, 14, 17);
SCHEME(sha2_192f, "slh-dsa-sha2-192f", slhdsa, sha512, 24, 22, 3, 8, 33);
SCHEME(sha2_256s, "slh-dsa-sha2-256s", slhdsa, sha512, 32, 8, 8, 14, 22);
SCHEME(sha2_256f, "slh-dsa-sha2-256f", slhdsa, sha512, 32, 17, 4, 9, 35);
SCHEME(shake_128s, "slh-dsa-shake-128s", slhdsa, shake, 16, 7, 9, 12, 14);
SCHEME(shake_128f, "slh-dsa-shake-128f", slhdsa, shake, 16, 22, 3, 6, 33);
SCHEME(shake_192s, "slh-dsa-shake-192s", slhdsa, shake, 24, 7, 9, 14, 17);
SCHEME(shake_192f, "slh-dsa-shake-192f", slhdsa, shake, 24, 22, 3, 8, 33);
SCHEME(shake_256s, "slh-dsa-shake-256s", slhdsa, shake, 32, 8, 8, 14, 22);
SCHEME(shake_256f, "slh-dsa-shake-256f", slhdsa, shake, 32, 17, 4, 9, 35);
SCHEME(sha256_128s, "sphincs-sha256-128s", sphincs, sha256, 16, 7, 9, 12, 14);
SCHEME(sha256_128f, "sphincs-sha256-128f", sphincs, sha256, 16, 22, 3, 6, 33);
