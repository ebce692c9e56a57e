/* Checked work on runs of flash. Offsets and counts are multiples of 4 unless said otherwise. */
#ifndef ZQ_CELLS_H
#define ZQ_CELLS_H

#include "flash.h"
#include "zqsig/status.h"

enum { ZQ_BLANK = 0xFF };

static inline uint32_t zq_whole_words(uint32_t bytes) {
  return (bytes + 3U) & ~3U;
}

/* Any count. */
zqsig_status zq_cells_read(const zq_flash *flash, uint32_t at, uint8_t *bytes, uint32_t count);

/* Any count: the rest of the last word stays blank. Reads back what it wrote. */
zqsig_status zq_cells_program(const zq_flash *flash, uint32_t at, const uint8_t *bytes,
                              uint32_t count);

zqsig_status zq_cells_zero(const zq_flash *flash, uint32_t at, uint32_t count);
zqsig_status zq_cells_copy(const zq_flash *flash, uint32_t to, uint32_t from, uint32_t count);

/* Erases the sector that starts at `base`, and checks that it is blank. */
zqsig_status zq_cells_erase(const zq_flash *flash, uint32_t base);

zqsig_status zq_cells_are_blank(const zq_flash *flash, uint32_t at, uint32_t count, bool *blank);

/* Any count. Goes on from the CRC in `crc`. */
zqsig_status zq_cells_crc(const zq_flash *flash, uint32_t at, uint32_t count, uint32_t *crc);

#endif
