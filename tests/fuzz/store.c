/* The flash store. An input is a byte of options and then steps: writes, power cuts and damage. */
#include "storage/store.h"

#include <string.h>

#include "../support/nor_flash.h"
#include "fuzz.h"

/* Sectors that are soon full, but always have room for the current values and one more write. */
enum {
  SECTOR_BYTES = 2048,
  FLASH_BYTES = 2 * SECTOR_BYTES,
  IDS = 8,
  LONGEST = 130,
  MAX_STEPS = 64
};
static const unsigned ids[IDS] = {0, 1, 2, 3, 8, 16, 30, ZQ_STORE_IDS - 1};
static const uint16_t lengths[IDS] = {1, 4, 7, 16, 33, 64, 128, LONGEST};

/* A value's first and last whole words are these bytes and a serial number. */
static const uint8_t tracer[3] = {0xC0, 0xDE, 0x5A};

typedef enum { ABSENT, PRESENT, UNREADABLE } presence;
typedef struct {
  uint8_t presence[IDS];
  uint8_t values[IDS][LONGEST];
} contents;

static struct {
  zq_store store;
  contents expected;
  uint8_t serial;
  bool is_damaged;        /* by more than the store promises to survive */
  bool has_strays;        /* anywhere */
  bool without_checksums; /* so that damage can forge headers and entries */
} run;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
uint32_t __real_zq_crc32(uint32_t before, const uint8_t *data, size_t count);
uint32_t __wrap_zq_crc32(uint32_t before, const uint8_t *data, size_t count) {
  return run.without_checksums ? 0 : __real_zq_crc32(before, data, count);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static bool equal(const contents *a, const contents *b) {
  return memcmp(a, b, sizeof *a) == 0;
}

static contents read_all(void) {
  contents found = {0};
  for (size_t i = 0; i < IDS; i++) {
    zq_store store = run.store; /* a refusal would stick */
    const zqsig_status status = zq_store_read(&store, ids[i], found.values[i], lengths[i]);
    found.presence[i] = status != ZQSIG_OK ? UNREADABLE : zq_store_has(&store, ids[i]);
    CHECK(found.presence[i] == PRESENT || all_zero(found.values[i], lengths[i]));
  }
  return found;
}

static void check_no_trace_is_left(void) {
  bool is_current[UINT8_MAX + 1] = {false};
  for (size_t i = 0; i < IDS; i++) is_current[run.expected.values[i][sizeof tracer]] = true;
  for (const uint8_t *word = nor.reading[0];
       word != nor.reading[0] + FLASH_BYTES && !run.has_strays; word += 4) {
    CHECK(word[0] != tracer[0] || word[1] != tracer[1] || word[2] != tracer[2] ||
          is_current[word[sizeof tracer]]);
  }
}

/* False if the store refuses the flash. */
static bool restart(void) {
  const size_t changes = nor_changes();
  zqsig_status status = zq_store_open(&run.store, &nor_flash);
  if (status == ZQSIG_STORE_DAMAGED || status == ZQSIG_STORE_TOO_NEW) {
    CHECK(run.is_damaged && nor_changes() == changes);
    return false;
  }
  if (!nor_has_power()) {
    nor_power_on(0, TEAR_BEFORE);
    status = zq_store_ready(&run.store);
  }
  CHECK(status == ZQSIG_OK || run.is_damaged);
  return status == ZQSIG_OK;
}

static zq_value next_value(bytes *input, contents *after) {
  const uint32_t choice = take_number(input, 1);
  const size_t i = choice % IDS;
  const uint16_t length = choice / IDS % 4 == 3 ? 0 : lengths[i];
  uint8_t *const data = memset(allocate(length), (int)take_number(input, 1), length);
  run.serial++;
  for (size_t end = 0; end < 2 && length >= 4; end++) {
    uint8_t *const word = data + end * (length / 4 - 1) * 4;
    memcpy(word, tracer, sizeof tracer);
    word[sizeof tracer] = run.serial;
  }
  after->presence[i] = length > 0 ? PRESENT : ABSENT;
  memcpy(memset(after->values[i], 0, LONGEST), data, length);
  return (zq_value){ids[i], data, length};
}

/* ---- Steps. Each gives false if the store is lost ---- */

static void take_cut(bytes *input) {
  const uint32_t calls = take_number(input, 1);
  const uint32_t whole_bytes = take_number(input, 2);
  nor_cut_after(calls, whole_bytes, (uint8_t)take_number(input, 1));
}

static bool write_some(bytes *input, size_t count, size_t cuts) {
  contents after = run.expected;
  zq_value values[3];
  for (size_t i = 0; i < count; i++) values[i] = next_value(input, &after);
  if (cuts > 0) take_cut(input);
  const bool is_written = zq_store_write(&run.store, values, count) == ZQSIG_OK;
  CHECK(is_written || !nor_has_power() || run.is_damaged);
  nor_power_on(0, TEAR_BEFORE);
  if (!is_written) {
    if (cuts > 1) take_cut(input); /* again, in the recovery */
    if (!restart()) return false;
    nor_power_on(0, TEAR_BEFORE);
  }
  const contents found = read_all();
  CHECK(equal(&found, &after) || (!is_written && (equal(&found, &run.expected) || run.is_damaged)));
  run.expected = found;
  return true;
}

static bool restart_unchanged(void) {
  if (!restart()) return false;
  const contents found = read_all();
  CHECK(equal(&found, &run.expected));
  return true;
}

static bool adopt_damage(void) {
  run.is_damaged = true;
  if (!restart()) return false;
  run.expected = read_all();
  return restart_unchanged();
}

/* What lies in the spare, short of a header, must never matter. */
static bool is_harmless(size_t place, size_t count) {
  const size_t spare = SECTOR_BYTES - run.store.live.base;
  run.has_strays = true;
  return run.store.live.generation > 0 && place >= spare + ZQ_SECTOR_BACK_BYTES &&
         place + count <= spare + SECTOR_BYTES - ZQ_SECTOR_BACK_BYTES;
}

/* Each start mends the store, so it survives one bad bit after another. Blank flash takes one. */
static bool flip_bit(bytes *input) {
  const uint32_t bit = take_number(input, 2) % (8 * FLASH_BYTES);
  const bool is_one_too_many = run.store.live.generation == 0 && run.has_strays;
  nor.reading[0][bit / 8] ^= 1U << bit % 8;
  if (is_harmless(bit / 8, 1)) return restart_unchanged();
  if (run.is_damaged || run.without_checksums || is_one_too_many) return adopt_damage();
  return restart_unchanged();
}

static bool overwrite(bytes *input, bool from_flash) {
  const size_t place = take_number(input, 2) % FLASH_BYTES;
  const size_t count = take_number(input, 1);
  bytes source = {nor.reading[0], FLASH_BYTES};
  if (from_flash) (void)take_bytes(&source, take_number(input, 2) % FLASH_BYTES);
  const size_t room = FLASH_BYTES - place;
  const bytes data = take_bytes(from_flash ? &source : input, count < room ? count : room);
  memmove(nor.reading[0] + place, data.data, data.size);
  return is_harmless(place, data.size) ? restart_unchanged() : adopt_damage();
}

static bool take_step(bytes *input) {
  const uint32_t choice = take_number(input, 1);
  switch (choice % 16) {
    case 12:
      return restart_unchanged();
    case 13:
      return flip_bit(input);
    case 14:
    case 15:
      return overwrite(input, choice % 2 != 0);
    default:
      return write_some(input, 1 + choice % 16 % 3, choice % 16 / 3 % 3);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  bytes input = {data, size};
  memset(&run, 0, sizeof run);
  run.without_checksums = take_number(&input, 1) % 2 != 0;
  nor_new(SECTOR_BYTES);
  bool is_open = restart_unchanged();
  for (size_t steps = 0; is_open && steps < MAX_STEPS && input.size > 0; steps++) {
    is_open = take_step(&input);
    check_no_trace_is_left();
  }
  if (is_open) (void)restart_unchanged();
  free_all();
  return TRIED;
}
