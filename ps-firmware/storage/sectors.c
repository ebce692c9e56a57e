#include "sectors.h"

#include "common/bytes.h"
#include "common/try.h"
#include "protocol/crc.h"

enum { MAGIC = 0x7473717A /* "zqst" */ };
enum { VERSION_AT = 4, GENERATION_AT = 8, CRC_AT = 12, HEADER_BYTES = ZQ_SECTOR_BACK_BYTES };
enum { SPARE_ERASED_AT = 16, SPARE_USED_AT = 20 };

typedef struct {
  bool is_readable;
  bool is_exact;
  uint32_t version;
  uint32_t generation;
} header;

static uint32_t copy_in(const zq_flash *flash, uint32_t base) {
  return base + flash->sector_bytes - HEADER_BYTES;
}

static uint32_t spare_of(const zq_flash *flash, const zq_sector *live) {
  return flash->sector_bytes - live->base;
}

/* ---- Reading ---- */

static zqsig_status read_header(const zq_flash *flash, uint32_t at, header *found) {
  uint8_t raw[HEADER_BYTES];
  uint32_t bit = 0;
  ZQ_TRY(zq_cells_read(flash, at, raw, sizeof raw));
  const uint32_t difference = zq_load32(raw + CRC_AT) ^ zq_crc32(0, raw, CRC_AT);
  const bool is_mended = zq_crc32_locate(difference, CRC_AT, &bit);
  raw[bit / 8] ^= 1U << bit % 8;
  found->is_readable = is_mended && zq_load32(raw) == MAGIC;
  found->is_exact = found->is_readable && difference == 0;
  found->version = zq_load32(raw + VERSION_AT);
  found->generation = zq_load32(raw + GENERATION_AT);
  return ZQSIG_OK;
}

zqsig_status zq_sector_find_live(const zq_flash *flash, zq_sector *live) {
  *live = (zq_sector){0};
  for (uint32_t base = 0; base <= flash->sector_bytes; base += flash->sector_bytes) {
    header front;
    header back;
    ZQ_TRY(read_header(flash, base, &front));
    ZQ_TRY(read_header(flash, copy_in(flash, base), &back));
    const header *found = front.is_readable ? &front : &back;
    if (!found->is_readable) continue;
    if (found->version == 0 || found->version > ZQ_STORE_VERSION) return ZQSIG_STORE_TOO_NEW;
    if (found->generation == UINT32_MAX) return ZQSIG_STORE_DAMAGED; /* no flash lasts so long */
    if (found->generation <= live->generation) continue;
    uint8_t marks[2 * ZQ_WORD];
    ZQ_TRY(zq_cells_read(flash, base + SPARE_ERASED_AT, marks, sizeof marks));
    *live = (zq_sector){.base = base,
                        .generation = found->generation,
                        .version = (uint8_t)found->version,
                        .is_blemished = !front.is_exact || !back.is_exact,
                        .is_spare_erased = zq_is_marked(zq_load32(marks)),
                        .is_spare_used = zq_is_marked(zq_load32(marks + ZQ_WORD))};
  }
  return ZQSIG_OK;
}

/* ---- The first header ---- */

static void make_header(uint8_t raw[HEADER_BYTES], uint32_t version, uint32_t generation) {
  zq_store32(raw, MAGIC);
  zq_store32(raw + VERSION_AT, version);
  zq_store32(raw + GENERATION_AT, generation);
  zq_store32(raw + CRC_AT, zq_crc32(0, raw, CRC_AT));
}

/* Counts, as zq_cells_count_clear does, the clear bits that no version's first header has. */
static zqsig_status count_strays(const zq_flash *flash, uint32_t at, unsigned *clear) {
  uint8_t found[HEADER_BYTES];
  ZQ_TRY(zq_cells_read(flash, at, found, sizeof found));
  for (uint32_t version = 1; version <= ZQ_STORE_VERSION; version++) {
    uint8_t first[HEADER_BYTES];
    make_header(first, version, 1);
    for (size_t i = 0; i < sizeof found; i++) found[i] |= (uint8_t)~first[i];
  }
  for (size_t i = 0; i < sizeof found; i += ZQ_WORD) {
    const uint32_t word = zq_load32(found + i);
    *clear += zq_is_marked(word) ? 2 : word != UINT32_MAX;
  }
  return ZQSIG_OK;
}

zqsig_status zq_sector_check_unused(const zq_flash *flash, uint32_t bytes) {
  const uint32_t copy = copy_in(flash, 0);
  const uint32_t end = bytes < copy ? bytes : copy;
  unsigned clear = 0;
  ZQ_TRY(count_strays(flash, 0, &clear));
  ZQ_TRY(count_strays(flash, copy, &clear));
  ZQ_TRY(zq_cells_count_clear(flash, HEADER_BYTES, end - HEADER_BYTES, &clear));
  ZQ_TRY(zq_cells_count_clear(flash, flash->sector_bytes, bytes, &clear));
  return clear <= 1 ? ZQSIG_OK : ZQSIG_NOT_A_STORE;
}

static zqsig_status program_headers(const zq_flash *flash, const zq_sector *sector) {
  uint8_t raw[HEADER_BYTES];
  make_header(raw, sector->version, sector->generation);
  ZQ_TRY(zq_cells_overprogram(flash, sector->base, raw, sizeof raw));
  if (sector->version == 1) return ZQSIG_OK; /* its log may reach to the sector's end */
  return zq_cells_overprogram(flash, copy_in(flash, sector->base), raw, sizeof raw);
}

zqsig_status zq_sector_format(const zq_flash *flash, zq_sector *live) {
  ZQ_TRY(zq_sector_check_unused(flash, flash->sector_bytes));
  *live = (zq_sector){.generation = 1, .version = ZQ_STORE_VERSION, .is_spare_erased = true};
  ZQ_TRY(program_headers(flash, live));
  return zq_cells_mark(flash, SPARE_ERASED_AT);
}

/* ---- Changing sectors ---- */

/* The headers go first, since a torn erase could leave one in front of half a log. */
static zqsig_status erase(const zq_flash *flash, uint32_t base) {
  ZQ_TRY(zq_cells_zero(flash, base, HEADER_BYTES));
  ZQ_TRY(zq_cells_zero(flash, copy_in(flash, base), HEADER_BYTES));
  return zq_cells_erase(flash, base);
}

zqsig_status zq_sector_take_spare(const zq_flash *flash, const zq_sector *live, zq_sector *next) {
  *next = (zq_sector){.base = spare_of(flash, live),
                      .generation = live->generation + 1,
                      .version = ZQ_STORE_VERSION};
  ZQ_TRY(zq_cells_mark(flash, live->base + SPARE_USED_AT));
  if (live->is_spare_used) return erase(flash, next->base); /* torn cells may only seem blank */
  unsigned clear = 0;
  ZQ_TRY(zq_cells_count_clear(flash, next->base, flash->sector_bytes, &clear));
  return clear == 0 ? ZQSIG_OK : erase(flash, next->base);
}

zqsig_status zq_sector_go_live(const zq_flash *flash, zq_sector *sector) {
  ZQ_TRY(program_headers(flash, sector));
  ZQ_TRY(erase(flash, spare_of(flash, sector)));
  sector->is_spare_erased = true;
  return zq_cells_mark(flash, sector->base + SPARE_ERASED_AT);
}
