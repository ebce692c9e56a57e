/* The streaming verifiers. An input is a specimen's number, options, a chunk size, and edits. */
#include <string.h>

#include "fuzz.h"
#include "zqsig/stream.h"

enum { SIGNATURE, KEY, MESSAGE, CONTEXT, EDITED_PARTS, NAME = EDITED_PARTS, FRAMING };
enum { TRUST_THE_KEY_SENT = 1, UNTIL_ENDED = 2, SURPLUS = 4, OTHER_FRAMING = 8 };

/* All that was wanted, in order. GeMSS's is the longest. */
static uint8_t wire[1 << 21];
static size_t wire_size;

static bool is_named(const zqsig_stream_scheme *scheme, const char *prefix) {
  return strncmp(scheme->name, prefix, strlen(prefix)) == 0;
}

static const uint8_t *hash_of(const zqsig_stream_scheme *scheme, bytes key) {
  const bool is_tr = is_named(scheme, "ml-dsa") || is_named(scheme, "dilithium");
  uint8_t *const hash = allocate(scheme->key_hash_bytes);
  CHECK(zqsig_hash_digest(NULL, is_tr ? ZQSIG_SHAKE256 : ZQSIG_SHA256, hash, scheme->key_hash_bytes,
                          key.data, key.size) == ZQSIG_OK);
  return hash;
}

/* A sender that answers each want whole, and stops where a part runs out. */
static zqsig_status on_demand(zqsig_stream_setup setup, const specimen *sent, bool until_ended) {
  static const int parts[] = {[ZQSIG_STREAM_KEY] = KEY,
                              [ZQSIG_STREAM_SIGNATURE] = SIGNATURE,
                              [ZQSIG_STREAM_MESSAGE] = MESSAGE};
  if (until_ended) setup.message_bytes = ZQSIG_STREAM_UNTIL_ENDED;
  zqsig_stream stream;
  zqsig_stream_start(&stream, &setup);
  wire_size = 0;
  for (zqsig_stream_want want; zqsig_stream_wants(&stream, &want);) {
    bytes rest = sent->parts[parts[want.part]];
    CHECK(want.bytes > 0 && want.offset <= rest.size);
    (void)take_bytes(&rest, want.offset);
    const bytes chunk = take_bytes(&rest, want.bytes);
    CHECK(wire_size + chunk.size < sizeof wire);
    memcpy(wire + wire_size, chunk.data, chunk.size);
    wire_size += chunk.size;
    zqsig_stream_take(&stream, chunk.data, chunk.size);
    if (chunk.size == want.bytes) continue;
    if (want.part == ZQSIG_STREAM_KEY) break;
    CHECK(until_ended && want.part == ZQSIG_STREAM_MESSAGE);
    zqsig_stream_end_message(&stream);
  }
  const zqsig_status verdict = zqsig_stream_finish(&stream);
  CHECK(zqsig_stream_finish(&stream) == ZQSIG_BAD_ARGUMENT);
  return verdict;
}

/* A sender that ignores the wants. Each chunk ends where its buffer does. */
static zqsig_status one_way(const zqsig_stream_setup *setup, bytes rest, size_t chunk_size) {
  uint8_t *const end = (uint8_t *)allocate(chunk_size) + chunk_size;
  zqsig_stream stream;
  zqsig_stream_start(&stream, setup);
  while (rest.size > 0) {
    const bytes chunk = take_bytes(&rest, chunk_size);
    zqsig_stream_take(&stream, memcpy(end - chunk.size, chunk.data, chunk.size), chunk.size);
  }
  return zqsig_stream_finish(&stream);
}

static bool is_valid_unstreamed(const zqsig_stream_setup *setup, const specimen *sent) {
  const char *const digits = setup->scheme->name + strlen("ml-dsa-");
  const zqsig_mldsa_set set = (zqsig_mldsa_set)(10 * (digits[0] - '0') + digits[1] - '0');
  const size_t size = ZQSIG_MLDSA_VERIFY_WORKSPACE_BYTES(set);
  const zqsig_mldsa mldsa = {.set = set, .workspace = allocate(size), .workspace_bytes = size};
  const bytes *const parts = sent->parts;
  const zqsig_mldsa_message message = {setup->form,         setup->hash,    parts[MESSAGE].data,
                                       parts[MESSAGE].size, setup->context, setup->context_bytes};
  return zqsig_mldsa_verify(&mldsa, parts[SIGNATURE].data, parts[SIGNATURE].size, parts[KEY].data,
                            parts[KEY].size, &message) == ZQSIG_OK;
}

static bytes without_padding(bytes signature) {
  while (signature.size > 0 && signature.data[signature.size - 1] == 0) signature.size--;
  return signature;
}

/* Falcon has a second encoding of each signature, padded with zeros to one length. */
static bool is_same_signature(const zqsig_stream_scheme *scheme, bytes sent, bytes sound) {
  if (!is_named(scheme, "falcon")) return same(sent, sound);
  if (sent.size == (is_named(scheme, "falcon-512") ? 666 : 1280)) sent = without_padding(sent);
  return same(sent, without_padding(sound));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  bytes input = {data, size};
  const specimen *const sound = specimen_at(take_number(&input, 1));
  if (sound == NULL) return USELESS;
  const uint32_t options = take_number(&input, 1);
  const size_t chunk_size = 1 + take_number(&input, 2) % 4096;
  bytes framing = options & OTHER_FRAMING ? take_bytes(&input, 2) : sound->parts[FRAMING];
  const bool same_framing = same(framing, sound->parts[FRAMING]);
  const zqsig_stream_scheme *const scheme =
      zqsig_stream_scheme_named((const char *)sound->parts[NAME].data, sound->parts[NAME].size);
  CHECK(scheme != NULL);

  specimen sent = edited(sound, EDITED_PARTS, input);
  sent.parts[KEY] = take_bytes(&sent.parts[KEY], scheme->key_bytes);
  const bool same_key = same(sent.parts[KEY], sound->parts[KEY]);
  const bool trusted = same_key || options & TRUST_THE_KEY_SENT;
  zqsig_stream_setup setup = {.scheme = scheme,
                              .key_hash = hash_of(scheme, (trusted ? &sent : sound)->parts[KEY]),
                              .key_hash_bytes = scheme->key_hash_bytes,
                              .context = sent.parts[CONTEXT].data,
                              .context_bytes = sent.parts[CONTEXT].size,
                              .message_bytes = sent.parts[MESSAGE].size,
                              .signature_bytes = sent.parts[SIGNATURE].size,
                              .workspace = allocate(scheme->workspace_bytes),
                              .workspace_bytes = scheme->workspace_bytes};
  setup.form = (zqsig_mldsa_form)take_number(&framing, 1);
  setup.hash = (zqsig_hash_id)take_number(&framing, 1);

  const bool is_digest = setup.form == ZQSIG_MLDSA_PREHASH || setup.form == ZQSIG_MLDSA_MU;
  const zqsig_status verdict = on_demand(setup, &sent, options & UNTIL_ENDED && !is_digest);
  const bool is_valid = verdict == ZQSIG_OK;
  const bool surplus = is_valid && options & SURPLUS;
  CHECK(one_way(&setup, (bytes){wire, wire_size + surplus}, chunk_size) ==
        (surplus ? ZQSIG_STREAM_SURPLUS : verdict));

  if (!trusted) {
    CHECK(!is_valid);
  } else if (is_named(scheme, "ml-dsa")) {
    CHECK(is_valid == is_valid_unstreamed(&setup, &sent));
  }
  /* Another key, or another framing of other bytes, may rightly suit the same signature. */
  if (same_key && same_framing) {
    CHECK(is_valid == (is_same_signature(scheme, sent.parts[SIGNATURE], sound->parts[SIGNATURE]) &&
                       same(sent.parts[MESSAGE], sound->parts[MESSAGE]) &&
                       same(sent.parts[CONTEXT], sound->parts[CONTEXT])));
  }
  free_all();
  return TRIED;
}
