#include "version1.h"

#include "common/bytes.h"
#include "common/try.h"

static bool is_tag(uint32_t at, uint32_t tag, uint32_t complement) {
  (void)at;
  return zq_id_of(tag) < ZQ_STORE_IDS && tag == ~complement;
}

static uint32_t end_of(uint32_t at, uint32_t tag) {
  return zq_place_after((zq_place){at, 0}, zq_bytes_of(tag)).front;
}

static bool is_possible(uint32_t at, uint32_t limit, uint32_t tag) {
  return zq_id_of(tag) < ZQ_STORE_IDS && end_of(at, tag) <= limit;
}

/* One bit has flipped, in the tag or in its complement. `lower` and `higher` are the two tags that
 * it may have been. */
static zqsig_status choose_tag(const zq_flash *flash, uint32_t limit, uint32_t lower,
                               uint32_t higher, zq_entry *entry) {
  const uint32_t at = entry->place.front;
  if (!is_possible(at, limit, higher)) higher = lower;
  for (unsigned i = 0; i < 2; i++) {
    zq_source source;
    zq_health health = ZQ_VALUE_LOST;
    entry->tag = i == 0 ? lower : higher;
    ZQ_TRY(zq_entry_examine(flash, entry, &source, &health));
    if (health != ZQ_VALUE_LOST && source.checksums.crc == entry->stored.crc &&
        source.bit == 8 * zq_bytes_of(entry->tag)) {
      return ZQSIG_OK;
    }
  }

  /* The value has been zeroed, or was never finished. All that counts is where the entry ends. */
  bool is_followed = false;
  if (end_of(at, lower) + ZQ_HEAD_BYTES <= limit) {
    ZQ_TRY(
        zq_cells_search(flash, end_of(at, lower) + ZQ_TAG_AT, 2 * ZQ_WORD, is_tag, &is_followed));
  }
  entry->tag = is_followed ? lower : higher;
  entry->doubtful_ids = 1U << zq_id_of(lower) | 1U << zq_id_of(higher);
  return ZQSIG_OK;
}

zqsig_status zq_version1_read(const zq_flash *flash, uint32_t at, uint32_t limit, zq_entry *entry) {
  uint8_t raw[ZQ_HEAD_BYTES];
  *entry = (zq_entry){.place.front = at};
  if (at + ZQ_HEAD_BYTES > limit) return ZQSIG_OK;
  ZQ_TRY(zq_cells_read(flash, at, raw, sizeof raw));
  const uint32_t tag = zq_load32(raw + ZQ_TAG_AT);
  const uint32_t other = ~zq_load32(raw + ZQ_TAG_CHECK_AT);
  if (zq_has_several_bits(tag ^ other) || !is_possible(at, limit, tag & other)) return ZQSIG_OK;
  entry->tag = tag;
  entry->stored.crc = zq_load32(raw + ZQ_CHECKSUM_AT);
  entry->is_readable = true;
  entry->committed = zq_is_marked(zq_load32(raw + ZQ_COMMITTED_AT));
  return tag == other ? ZQSIG_OK : choose_tag(flash, limit, tag & other, tag | other, entry);
}

/* A torn head has no marks, no value and no head after it. */
zqsig_status zq_version1_check_end(const zq_flash *flash, uint32_t at, uint32_t limit) {
  enum { MARKS_AND_SOME_VALUE = 40 };
  if (at + ZQ_HEAD_BYTES > limit) return ZQSIG_OK;
  const uint32_t from = at + ZQ_COMMITTED_AT;
  const uint32_t left = limit - from;
  unsigned clear = 0;
  bool goes_on = false;
  ZQ_TRY(zq_cells_count_clear(flash, from,
                              left < MARKS_AND_SOME_VALUE ? left : MARKS_AND_SOME_VALUE, &clear));
  ZQ_TRY(zq_cells_search(flash, from, left, is_tag, &goes_on));
  return goes_on || clear > 1 ? ZQSIG_STORE_DAMAGED : ZQSIG_OK;
}
