/* One sector is live: a header, then a log of entries. The other is the spare, which takes the
 * current values when the log is full or has a torn end.
 *
 * A mark is a word that is zeroed between two steps. If any bit of it is clear, the step before is
 * whole; if none is, the step after has not begun. A torn word may read differently at each start,
 * so none is relied on twice: it is programmed again, or left behind in a move. */
#include "store.h"

#include "cells.h"
#include "common/bytes.h"
#include "common/secret.h"
#include "common/try.h"
#include "crc.h"

enum { WORD = 4, MAGIC = 0x7473717A /* "zqst" */ };

/* A sector's header. */
enum { VERSION_AT = 4, GENERATION_AT = 8, HEADER_CRC_AT = 12, CHECKED_HEADER_BYTES = 16 };
enum { SPARE_ERASED_AT = 16, SPARE_USED_AT = 20, HEADER_BYTES = 24 };

/* An entry's head, which its value follows. It opens with a mark that it has been begun. The tag is
 * the id, and above it the length. */
enum { TAG_AT = 4, COMPLEMENT_AT = 8, CRC_AT = 12, COMMITTED_AT = 16, SETTLED_AT = 20 };
enum { HEAD_BYTES = 24 };

typedef struct {
  uint32_t tag;
  uint32_t crc; /* of the tag and the value */
  bool is_blank;
  bool is_sound;
  bool committed; /* this entry, and all before it */
  bool settled;   /* and what they replace has been zeroed */
} head;

static unsigned id_of(const head *entry) {
  return entry->tag & 0xFFFF;
}

static uint32_t bytes_of(const head *entry) {
  return entry->tag >> 16;
}

static uint32_t span_of(uint32_t value_bytes) {
  return HEAD_BYTES + zq_whole_words(value_bytes);
}

static bool is_marked(const uint8_t *word) {
  return zq_load32(word) != UINT32_MAX;
}

static zqsig_status mark(const zq_store *store, uint32_t at) {
  return zq_cells_zero(store->flash, at, WORD);
}

static uint32_t limit_of(const zq_store *store) {
  return store->base + store->flash->sector_bytes;
}

static uint32_t spare_of(const zq_store *store) {
  return store->flash->sector_bytes - store->base;
}

/* ---- Entries ---- */

static uint32_t crc_of_tag(uint32_t tag) {
  uint8_t bytes[WORD];
  zq_store32(bytes, tag);
  return zq_crc32(0, bytes, WORD);
}

static zqsig_status read_head(const zq_store *store, uint32_t at, head *entry) {
  uint8_t raw[HEAD_BYTES];
  *entry = (head){.is_blank = true};
  if (limit_of(store) - at < HEAD_BYTES) return ZQSIG_OK;
  ZQ_TRY(zq_cells_read(store->flash, at, raw, HEAD_BYTES));
  for (unsigned i = 0; i < HEAD_BYTES; i += WORD) entry->is_blank &= !is_marked(raw + i);
  entry->tag = zq_load32(raw + TAG_AT);
  entry->crc = zq_load32(raw + CRC_AT);
  entry->is_sound = entry->tag == ~zq_load32(raw + COMPLEMENT_AT) && id_of(entry) < ZQ_STORE_IDS &&
                    span_of(bytes_of(entry)) <= limit_of(store) - at;
  entry->committed = is_marked(raw + COMMITTED_AT);
  entry->settled = is_marked(raw + SETTLED_AT);
  return ZQSIG_OK;
}

static zqsig_status read_sound_head(const zq_store *store, uint32_t at, head *entry) {
  ZQ_TRY(read_head(store, at, entry));
  return entry->is_sound ? ZQSIG_OK : ZQSIG_STORE_DAMAGED;
}

static zqsig_status check_value(const zq_store *store, uint32_t at, const head *entry) {
  uint32_t crc = crc_of_tag(entry->tag);
  ZQ_TRY(zq_cells_crc(store->flash, at + HEAD_BYTES, bytes_of(entry), &crc));
  return crc == entry->crc ? ZQSIG_OK : ZQSIG_STORE_DAMAGED;
}

static zqsig_status append(const zq_store *store, uint32_t at, const zq_value *value) {
  const uint32_t tag = value->id | (uint32_t)value->bytes << 16;
  uint8_t raw[COMMITTED_AT];
  zq_store32(raw + TAG_AT, tag);
  zq_store32(raw + COMPLEMENT_AT, ~tag);
  zq_store32(raw + CRC_AT, zq_crc32(crc_of_tag(tag), value->data, value->bytes));
  ZQ_TRY(mark(store, at));
  ZQ_TRY(zq_cells_program(store->flash, at + TAG_AT, raw + TAG_AT, sizeof raw - TAG_AT));
  return zq_cells_program(store->flash, at + HEAD_BYTES, value->data, value->bytes);
}

/* The checksum goes too: it tells of the value. */
static zqsig_status scrub(const zq_store *store, uint32_t at) {
  head entry;
  ZQ_TRY(read_sound_head(store, at, &entry));
  ZQ_TRY(zq_cells_zero(store->flash, at + CRC_AT, WORD));
  return zq_cells_zero(store->flash, at + HEAD_BYTES, zq_whole_words(bytes_of(&entry)));
}

/* Makes the entries from `at` to the store's end current. */
static zqsig_status index_from(zq_store *store, uint32_t at, bool scrub_replaced) {
  while (at < store->end) {
    head entry;
    ZQ_TRY(read_sound_head(store, at, &entry));
    uint32_t *current = &store->entry_at[id_of(&entry)];
    if (scrub_replaced && *current != 0) ZQ_TRY(scrub(store, *current));
    *current = bytes_of(&entry) == 0 ? 0 : at;
    at += span_of(bytes_of(&entry));
  }
  return ZQSIG_OK;
}

/* ---- Sectors ---- */

static void make_header(uint8_t header[CHECKED_HEADER_BYTES], uint32_t generation) {
  zq_store32(header, MAGIC);
  zq_store32(header + VERSION_AT, ZQ_STORE_VERSION);
  zq_store32(header + GENERATION_AT, generation);
  zq_store32(header + HEADER_CRC_AT, zq_crc32(0, header, HEADER_CRC_AT));
}

static zqsig_status program_header(const zq_store *store) {
  uint8_t header[CHECKED_HEADER_BYTES];
  make_header(header, store->generation);
  return zq_cells_program(store->flash, store->base, header, sizeof header);
}

/* The header comes last in a sector, and makes it the live one. */
static zqsig_status go_live(const zq_store *store) {
  ZQ_TRY(program_header(store));
  ZQ_TRY(zq_cells_erase(store->flash, spare_of(store)));
  return mark(store, store->base + SPARE_ERASED_AT);
}

static zqsig_status move_to_spare(zq_store *store) {
  const zq_flash *flash = store->flash;
  const uint32_t spare = spare_of(store);
  uint8_t used[WORD];
  ZQ_TRY(zq_cells_read(flash, store->base + SPARE_USED_AT, used, WORD));
  ZQ_TRY(mark(store, store->base + SPARE_USED_AT));
  /* Whatever had strayed into the spare would be taken for a part of the log. */
  bool blank = false;
  if (!is_marked(used)) ZQ_TRY(zq_cells_are_blank(flash, spare, flash->sector_bytes, &blank));
  if (!blank) ZQ_TRY(zq_cells_erase(flash, spare));

  uint32_t to = spare + HEADER_BYTES;
  for (unsigned id = 0; id < ZQ_STORE_IDS; id++) {
    const uint32_t from = store->entry_at[id];
    head entry;
    if (from == 0) continue;
    ZQ_TRY(read_sound_head(store, from, &entry));
    ZQ_TRY(zq_cells_copy(flash, to, from, span_of(bytes_of(&entry))));
    ZQ_TRY(zq_cells_zero(flash, to + COMMITTED_AT, 2 * WORD));
    ZQ_TRY(check_value(store, to, &entry));
    store->entry_at[id] = to;
    to += span_of(bytes_of(&entry));
  }
  store->base = spare;
  store->end = to;
  store->generation++;
  return go_live(store);
}

/* With no sound header, the flash must be blank but for a part of the first one. */
static zqsig_status check_unused(const zq_store *store, uint32_t checked_bytes) {
  uint8_t found[CHECKED_HEADER_BYTES];
  uint8_t first[CHECKED_HEADER_BYTES];
  bool blank[2] = {false, false};
  make_header(first, 1);
  ZQ_TRY(zq_cells_read(store->flash, 0, found, sizeof found));
  ZQ_TRY(zq_cells_are_blank(store->flash, sizeof found, checked_bytes - sizeof found, &blank[0]));
  ZQ_TRY(zq_cells_are_blank(store->flash, store->flash->sector_bytes, checked_bytes, &blank[1]));
  for (size_t i = 0; i < sizeof found; i++) blank[0] &= (found[i] & first[i]) == first[i];
  if (blank[0] && blank[1]) return ZQSIG_OK;

  /* A store that has lost its header still has its first entry. */
  zq_store either = {.flash = store->flash};
  for (unsigned sector = 0; sector < 2; sector++, either.base = spare_of(&either)) {
    head entry;
    ZQ_TRY(read_head(&either, either.base + HEADER_BYTES, &entry));
    if (entry.is_sound) return ZQSIG_STORE_DAMAGED;
  }
  return ZQSIG_NOT_A_STORE;
}

static zqsig_status format(zq_store *store) {
  ZQ_TRY(check_unused(store, store->flash->sector_bytes));
  store->generation = 1;
  store->end = HEADER_BYTES;
  ZQ_TRY(program_header(store));
  return mark(store, SPARE_ERASED_AT);
}

/* ---- Opening ---- */

static zqsig_status choose_sector(zq_store *store) {
  for (unsigned sector = 0; sector < 2; sector++) {
    const uint32_t base = sector * store->flash->sector_bytes;
    uint8_t header[CHECKED_HEADER_BYTES];
    ZQ_TRY(zq_cells_read(store->flash, base, header, sizeof header));
    if (zq_load32(header) != MAGIC) continue;
    if (zq_load32(header + HEADER_CRC_AT) != zq_crc32(0, header, HEADER_CRC_AT)) continue;
    if (zq_load32(header + VERSION_AT) != ZQ_STORE_VERSION) return ZQSIG_STORE_TOO_NEW;
    const uint32_t generation = zq_load32(header + GENERATION_AT);
    if (generation == UINT32_MAX) return ZQSIG_STORE_DAMAGED; /* no flash lasts so long */
    if (generation <= store->generation) continue;
    store->generation = generation;
    store->base = base;
  }
  return ZQSIG_OK;
}

static zqsig_status find_end(zq_store *store, bool *is_unfinished) {
  uint32_t at = store->base + HEADER_BYTES;
  uint32_t settled_end = store->end = at;
  head entry;
  for (;;) {
    ZQ_TRY(read_head(store, at, &entry));
    if (!entry.is_sound) break;
    at += span_of(bytes_of(&entry));
    if (entry.committed) store->end = at;
    if (entry.committed && entry.settled) settled_end = at;
  }
  *is_unfinished = at != settled_end || !entry.is_blank;
  if (entry.is_blank) return ZQSIG_OK;
  /* A torn head has nothing after it. To pass over any other would bring back old counters. */
  bool is_last = false;
  at += COMMITTED_AT;
  ZQ_TRY(zq_cells_are_blank(store->flash, at, limit_of(store) - at, &is_last));
  return is_last ? ZQSIG_OK : ZQSIG_STORE_DAMAGED;
}

static zqsig_status check_values(const zq_store *store) {
  for (unsigned id = 0; id < ZQ_STORE_IDS; id++) {
    head entry;
    if (store->entry_at[id] == 0) continue;
    ZQ_TRY(read_sound_head(store, store->entry_at[id], &entry));
    ZQ_TRY(check_value(store, store->entry_at[id], &entry));
  }
  return ZQSIG_OK;
}

static zqsig_status recover(zq_store *store) {
  ZQ_TRY(choose_sector(store));
  if (store->generation == 0) return check_unused(store, HEADER_BYTES + HEAD_BYTES);

  bool is_unfinished = false;
  ZQ_TRY(find_end(store, &is_unfinished));
  ZQ_TRY(index_from(store, store->base + HEADER_BYTES, false));
  ZQ_TRY(check_values(store));

  uint8_t header[HEADER_BYTES];
  ZQ_TRY(zq_cells_read(store->flash, store->base, header, sizeof header));
  if (!is_marked(header + SPARE_ERASED_AT)) ZQ_TRY(go_live(store));
  /* Moving leaves behind all that is torn, or was still to be zeroed. */
  return is_unfinished || is_marked(header + SPARE_USED_AT) ? move_to_spare(store) : ZQSIG_OK;
}

zqsig_status zq_store_open(zq_store *store, const zq_flash *flash) {
  *store = (zq_store){.flash = flash};
  store->status = recover(store);
  return store->status;
}

zqsig_status zq_store_ready(zq_store *store) {
  return store->status == ZQSIG_OK ? ZQSIG_OK : zq_store_open(store, store->flash);
}

/* ---- Values ---- */

bool zq_store_has(const zq_store *store, unsigned id) {
  return store->entry_at[id] != 0;
}

static zqsig_status read_value(const zq_store *store, uint32_t at, uint8_t *data, size_t bytes) {
  head entry;
  ZQ_TRY(read_sound_head(store, at, &entry));
  if (bytes_of(&entry) != bytes) return ZQSIG_STORE_DAMAGED;
  ZQ_TRY(zq_cells_read(store->flash, at + HEAD_BYTES, data, bytes_of(&entry)));
  return zq_crc32(crc_of_tag(entry.tag), data, bytes) == entry.crc ? ZQSIG_OK : ZQSIG_STORE_DAMAGED;
}

zqsig_status zq_store_read(zq_store *store, unsigned id, uint8_t *data, size_t bytes) {
  const bool exists = store->status == ZQSIG_OK && zq_store_has(store, id);
  if (exists) store->status = read_value(store, store->entry_at[id], data, bytes);
  if (!exists || store->status != ZQSIG_OK) zq_wipe(data, bytes);
  return store->status;
}

static zqsig_status has_room(const zq_store *store, uint32_t span, bool *room) {
  const uint32_t left = limit_of(store) - store->end;
  *room = false;
  if (span > left) return ZQSIG_OK;
  /* The next head too: what lay there would be taken for a part of the log. */
  span = span + HEAD_BYTES < left ? span + HEAD_BYTES : left;
  return zq_cells_are_blank(store->flash, store->end, span, room);
}

static zqsig_status write_values(zq_store *store, const zq_value *values, size_t count) {
  uint32_t span = 0;
  for (size_t i = 0; i < count; i++) span += span_of(values[i].bytes);
  if (store->generation == 0) ZQ_TRY(format(store));
  bool room = false;
  ZQ_TRY(has_room(store, span, &room));
  if (!room) {
    ZQ_TRY(move_to_spare(store));
    ZQ_TRY(has_room(store, span, &room));
    if (!room) return ZQSIG_FLASH_FAULT;
  }
  const uint32_t first = store->end;
  uint32_t last = first;
  for (size_t i = 0; i < count; i++) {
    last = store->end;
    ZQ_TRY(append(store, last, &values[i]));
    store->end += span_of(values[i].bytes);
  }
  ZQ_TRY(mark(store, last + COMMITTED_AT));
  ZQ_TRY(index_from(store, first, true));
  return mark(store, last + SETTLED_AT);
}

zqsig_status zq_store_write(zq_store *store, const zq_value *values, size_t count) {
  if (store->status == ZQSIG_OK && count > 0) store->status = write_values(store, values, count);
  return store->status;
}
