#define _GNU_SOURCE /* NOLINT: the C library's own name, for memmem */
#include "nor_flash.h"

#include <stdlib.h>
#include <string.h>

nor_cells nor;
unsigned nor_programs, nor_erases;

static unsigned cut;
static nor_tear how;
static size_t chosen_bytes;
static uint8_t chosen_mask;
static uint32_t worn_at;
static uint8_t worn_byte;

static size_t flash_bytes(void) {
  return 2 * (size_t)nor_flash.sector_bytes;
}

static void restore_worn_byte(void) {
  if (worn_at < flash_bytes()) nor.reading[0][worn_at] = nor.reading[1][worn_at] = worn_byte;
}

uint8_t nor_noise(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (uint8_t)(state >> 56);
}

static bool is_dead(void) {
  return cut != 0 && nor_programs + nor_erases >= cut;
}

/* The bits of byte `i` that a torn operation has reached. */
static uint8_t reached(unsigned reading, size_t i, size_t border) {
  if (how == TEAR_CHOSEN) return i < border ? 0xFF : chosen_mask;
  const bool whole[TEARS] = {
      [TEAR_AFTER] = true,
      [TEAR_FIRST_PART] = i < border,
      [TEAR_LAST_PART] = i >= border,
      [TEAR_SEEMS_WHOLE] = reading == 0,
      [TEAR_SEEMS_UNDONE] = reading == 1,
  };
  if (how == TEAR_BITS) return nor_noise();
  return whole[how] ? 0xFF : 0;
}

static size_t any_border(size_t count) {
  if (how == TEAR_CHOSEN) return chosen_bytes % (count + 1);
  return 1 + (size_t)(nor_noise() << 8 | nor_noise()) % (count - 1);
}

static bool read_cells(uint32_t offset, uint8_t *bytes, size_t count) {
  if (offset + count > flash_bytes()) abort();
  memcpy(bytes, nor.reading[0] + offset, count);
  return !is_dead();
}

static bool program(uint32_t offset, const uint8_t *bytes, size_t count) {
  if (offset % 4 != 0 || count % 4 != 0 || count == 0 || offset + count > flash_bytes()) abort();
  if (offset % nor_flash.sector_bytes + count > nor_flash.sector_bytes) abort();
  if (is_dead()) return false;
  nor_programs++;
  const bool is_torn = is_dead();
  const size_t border = any_border(count);
  for (unsigned reading = 0; reading < 2; reading++) {
    for (size_t i = 0; i < count; i++) {
      nor.reading[reading][offset + i] &= bytes[i] | (is_torn ? ~reached(reading, i, border) : 0);
    }
  }
  restore_worn_byte();
  return !is_torn;
}

static bool erase(unsigned sector) {
  if (sector > 1) abort();
  if (is_dead()) return false;
  nor_erases++;
  const size_t border = any_border(nor_flash.sector_bytes);
  for (unsigned reading = 0; reading < 2; reading++) {
    uint8_t *cells = nor.reading[reading] + sector * nor_flash.sector_bytes;
    if (!is_dead()) memset(cells, 0xFF, nor_flash.sector_bytes);
    for (size_t i = 0; is_dead() && i < nor_flash.sector_bytes; i++) {
      /* A real erase first clears every bit, so it can leave anything. */
      cells[i] = reached(reading, i, border) | (how == TEAR_BITS ? 0 : cells[i]);
    }
  }
  restore_worn_byte();
  return !is_dead();
}

zq_flash nor_flash = {0, read_cells, program, erase};

void nor_new(uint32_t sector_bytes) {
  nor_flash.sector_bytes = sector_bytes;
  worn_at = UINT32_MAX;
  cut = 0;
  for (unsigned i = 0; i < 2; i++) memset(nor.reading[i], 0xFF, flash_bytes());
}

void nor_copy(nor_cells *to, const nor_cells *from) {
  for (unsigned i = 0; i < 2; i++) memcpy(to->reading[i], from->reading[i], flash_bytes());
}

void nor_flip(uint32_t bit) {
  for (unsigned i = 0; i < 2; i++) nor.reading[i][bit / 8] ^= 1U << bit % 8;
}

void nor_wear_out(uint32_t offset) {
  worn_at = offset;
  worn_byte = nor.reading[0][offset];
}

void nor_power_on(unsigned cut_at, nor_tear tear) {
  nor_programs = nor_erases = 0;
  cut = cut_at;
  how = tear;
}

void nor_cut_after(size_t operations, size_t whole_bytes, uint8_t mask) {
  cut = (unsigned)(nor_changes() + operations + 1);
  how = TEAR_CHOSEN;
  chosen_bytes = whole_bytes;
  chosen_mask = mask;
}

bool nor_has_power(void) {
  return !is_dead();
}

size_t nor_changes(void) {
  return (size_t)nor_programs + nor_erases;
}

void nor_swap_readings(void) {
  static uint8_t first[NOR_MOST_BYTES];
  memcpy(first, nor.reading[0], flash_bytes());
  memcpy(nor.reading[0], nor.reading[1], flash_bytes());
  memcpy(nor.reading[1], first, flash_bytes());
}

bool nor_holds(const uint8_t *bytes, size_t count) {
  return memmem(nor.reading[0], flash_bytes(), bytes, count) != NULL ||
         memmem(nor.reading[1], flash_bytes(), bytes, count) != NULL;
}
