#define _GNU_SOURCE /* NOLINT: the C library's own name, for memmem */
#include "nor_flash.h"

#include <stdlib.h>
#include <string.h>

nor_cells nor;
unsigned nor_programs, nor_erases;

static unsigned cut;
static nor_tear how;

static uint8_t noise(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (uint8_t)(state >> 56);
}

static bool is_dead(void) {
  return cut != 0 && nor_programs + nor_erases >= cut;
}

/* The bits of byte `i` that a torn operation has reached. */
static uint8_t reached(unsigned reading, size_t i, size_t border) {
  const bool whole[TEARS] = {
      [TEAR_AFTER] = true,
      [TEAR_FIRST_PART] = i < border,
      [TEAR_LAST_PART] = i >= border,
      [TEAR_SEEMS_WHOLE] = reading == 0,
      [TEAR_SEEMS_UNDONE] = reading == 1,
  };
  if (how == TEAR_BITS) return noise();
  return whole[how] ? 0xFF : 0;
}

static size_t any_border(size_t count) {
  return 1 + (size_t)(noise() << 8 | noise()) % (count - 1);
}

static bool read_cells(uint32_t offset, uint8_t *bytes, size_t count) {
  if (offset + count > NOR_BYTES) abort();
  memcpy(bytes, nor.reading[0] + offset, count);
  return !is_dead();
}

static bool program(uint32_t offset, const uint8_t *bytes, size_t count) {
  if (offset % 4 != 0 || count % 4 != 0 || count == 0 || offset + count > NOR_BYTES) abort();
  if (is_dead()) return false;
  nor_programs++;
  const bool is_torn = is_dead();
  const size_t border = any_border(count);
  for (unsigned reading = 0; reading < 2; reading++) {
    for (size_t i = 0; i < count; i++) {
      nor.reading[reading][offset + i] &= bytes[i] | (is_torn ? ~reached(reading, i, border) : 0);
    }
  }
  return !is_torn;
}

static bool erase(unsigned sector) {
  if (sector > 1) abort();
  if (is_dead()) return false;
  nor_erases++;
  const size_t border = any_border(NOR_SECTOR_BYTES);
  for (unsigned reading = 0; reading < 2; reading++) {
    uint8_t *cells = nor.reading[reading] + sector * NOR_SECTOR_BYTES;
    if (!is_dead()) memset(cells, 0xFF, NOR_SECTOR_BYTES);
    for (size_t i = 0; is_dead() && i < NOR_SECTOR_BYTES; i++) {
      /* A real erase first clears every bit, so it can leave anything. */
      cells[i] = reached(reading, i, border) | (how == TEAR_BITS ? 0 : cells[i]);
    }
  }
  return !is_dead();
}

const zq_flash nor_flash = {NOR_SECTOR_BYTES, read_cells, program, erase};

void nor_power_on(unsigned cut_at, nor_tear tear) {
  nor_programs = nor_erases = 0;
  cut = cut_at;
  how = tear;
}

void nor_swap_readings(void) {
  static uint8_t first[NOR_BYTES];
  memcpy(first, nor.reading[0], NOR_BYTES);
  memcpy(nor.reading[0], nor.reading[1], NOR_BYTES);
  memcpy(nor.reading[1], first, NOR_BYTES);
}

bool nor_holds(const uint8_t *bytes, size_t count) {
  return memmem(&nor, sizeof nor, bytes, count) != NULL;
}
