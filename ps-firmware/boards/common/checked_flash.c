/* The vault's flash on every board. It keeps each access within the two sectors, and reads back
 * what it has changed: a protected or worn chip may report success and do nothing. */
#include "flash_chip.h"
#include "hal/flash.h"

enum { PIECE_BYTES = 64 };

static bool is_inside(uint32_t offset, size_t count) {
  const uint32_t bytes = 2 * zq_flash_chip()->sector_bytes;
  return offset <= bytes && count <= bytes - offset;
}

static bool read_flash(uint32_t offset, uint8_t *bytes, size_t count) {
  return is_inside(offset, count) && zq_flash_chip()->read(offset, bytes, count);
}

/* A word at a time, so that no copy of a key is left on the stack. */
static bool is_programmed(uint32_t offset, const uint8_t *bytes, size_t count) {
  uint8_t word[4];
  unsigned uncleared = 0;
  for (size_t done = 0; done < count; done += sizeof word) {
    if (!zq_flash_chip()->read(offset + done, word, sizeof word)) return false;
    for (size_t i = 0; i < sizeof word; i++) {
      uncleared |= word[i] & ~(unsigned)bytes[done + i];
      ((volatile uint8_t *)word)[i] = 0;
    }
  }
  return uncleared == 0;
}

static bool program_flash(uint32_t offset, const uint8_t *bytes, size_t count) {
  return is_inside(offset, count) && (offset | count) % 4 == 0 &&
         zq_flash_chip()->program(offset, bytes, count) && is_programmed(offset, bytes, count);
}

static bool is_blank(unsigned sector) {
  const zq_flash *chip = zq_flash_chip();
  uint32_t piece[PIECE_BYTES / 4];
  uint32_t set = UINT32_MAX;
  for (uint32_t done = 0; done < chip->sector_bytes; done += PIECE_BYTES) {
    const uint32_t offset = sector * chip->sector_bytes + done;
    if (!chip->read(offset, (uint8_t *)piece, PIECE_BYTES)) return false;
    for (size_t i = 0; i < PIECE_BYTES / 4; i++) {
      set &= piece[i];
      ((volatile uint32_t *)piece)[i] = 0;
    }
  }
  return set == UINT32_MAX;
}

static bool erase_flash(unsigned sector) {
  return sector < 2 && zq_flash_chip()->erase(sector) && is_blank(sector);
}

const zq_flash *zq_board_flash(void) {
  static zq_flash flash = {0, read_flash, program_flash, erase_flash};
  flash.sector_bytes = zq_flash_chip()->sector_bytes;
  return &flash;
}
