#include "ram_flash.h"

#include <string.h>

zq_flash ram_flash;
uint8_t *cells;
size_t changes_of_flash;
bool has_power;

static struct {
  size_t call;
  size_t whole_bytes;
  uint8_t mask;
} cut;

void cut_power_after(size_t calls, size_t whole_bytes, uint8_t mask) {
  cut.call = changes_of_flash + calls + 1;
  cut.whole_bytes = whole_bytes;
  cut.mask = mask;
}

void restore_power(void) {
  cut.call = 0;
  has_power = true;
}

/* Erases if `data` is NULL. */
static bool change(uint8_t *first, const uint8_t *data, size_t count) {
  if (!has_power) return false;
  has_power = ++changes_of_flash != cut.call;
  const size_t whole = has_power ? count : cut.whole_bytes % (count + 1);
  for (size_t i = 0; i < count; i++) {
    const uint8_t mask = i < whole ? 0xFF : cut.mask;
    first[i] = data == NULL ? first[i] | mask : first[i] & (data[i] | ~mask);
  }
  return has_power;
}

static bool read_cells(uint32_t offset, uint8_t *data, size_t count) {
  CHECK(offset + count <= 2 * ram_flash.sector_bytes);
  if (has_power) memcpy(data, cells + offset, count);
  return has_power;
}

static bool program_cells(uint32_t offset, const uint8_t *data, size_t count) {
  CHECK(offset % 4 == 0 && count % 4 == 0);
  CHECK(offset / ram_flash.sector_bytes < 2 &&
        offset % ram_flash.sector_bytes + count <= ram_flash.sector_bytes);
  return change(cells + offset, data, count);
}

static bool erase_sector(unsigned sector) {
  CHECK(sector < 2);
  return change(cells + sector * ram_flash.sector_bytes, NULL, ram_flash.sector_bytes);
}

void new_blank_flash(uint32_t sector_bytes) {
  ram_flash = (zq_flash){sector_bytes, read_cells, program_cells, erase_sector};
  cells = memset(allocate(2 * sector_bytes), 0xFF, 2 * sector_bytes);
  restore_power();
}
