#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ALLOCATIONS = 4096, MAX_SPECIMENS = 256, MAX_EDITS = 32 };

void fail(const char *file, int line, const char *condition) {
  (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  abort();
}

static size_t least(size_t a, size_t b) {
  return a < b ? a : b;
}

bytes take_bytes(bytes *input, size_t count) {
  const bytes taken = {input->data, least(count, input->size)};
  input->data += taken.size;
  input->size -= taken.size;
  return taken;
}

uint32_t take_number(bytes *input, size_t width) {
  const bytes taken = take_bytes(input, width);
  uint32_t number = 0;
  for (size_t i = 0; i < taken.size; i++) number |= (uint32_t)taken.data[i] << 8 * i;
  return number;
}

bool same(bytes a, bytes b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool all_zero(const void *memory, size_t size) {
  const uint8_t *const first = memory;
  return size == 0 || (*first == 0 && memcmp(first, first + 1, size - 1) == 0);
}

/* ---- Memory ---- */

static void *allocations[MAX_ALLOCATIONS];
static size_t allocation_count;

void *allocate(size_t size) {
  CHECK(allocation_count < MAX_ALLOCATIONS);
  uint8_t *const memory = malloc(size > 0 ? size : 1);
  CHECK(memory != NULL);
  allocations[allocation_count++] = memory;
  return size > 0 ? memset(memory, 0xA5, size) : memory + 1;
}

bytes copy_of(bytes original) {
  return (bytes){memcpy(allocate(original.size), original.data, original.size), original.size};
}

void free_all(void) {
  while (allocation_count > 0) free(allocations[--allocation_count]);
}

/* ---- Specimens ---- */

static specimen specimens[MAX_SPECIMENS];
static size_t specimen_count;

/* The file is MAX_PARTS strings for each, with lengths of four bytes. */
static void load_specimens(void) {
  static uint8_t text[1 << 21];
  const char *const path = getenv("ZQSIG_SPECIMENS");
  FILE *const file = path == NULL ? NULL : fopen(path, "rb");
  CHECK(file != NULL);
  bytes rest = {text, fread(text, 1, sizeof text, file)};
  CHECK(rest.size > 0 && rest.size < sizeof text && fclose(file) == 0);
  for (; rest.size > 0; specimen_count++) {
    CHECK(specimen_count < MAX_SPECIMENS);
    for (size_t part = 0; part < MAX_PARTS; part++) {
      specimens[specimen_count].parts[part] = take_bytes(&rest, take_number(&rest, 4));
    }
  }
}

const specimen *specimen_at(size_t number) {
  if (specimen_count == 0) load_specimens();
  return number < specimen_count ? &specimens[number] : NULL;
}

typedef enum { FLIP, OVERWRITE, FILL, INSERT, ERASE, CUT, REPEAT, RESIZE, KINDS } edit_kind;

static bytes spliced(bytes old, size_t place, size_t removed, bytes added) {
  const size_t after = place + least(removed, old.size - place);
  const size_t size = place + added.size + old.size - after;
  uint8_t *const new = allocate(size);
  memcpy(new, old.data, place);
  memcpy(new + place, added.data, added.size);
  memcpy(new + place + added.size, old.data + after, old.size - after);
  return (bytes){new, size};
}

/* Gives the string at `place` a new length, and mends the two bytes that state it. */
static bytes resized(bytes old, size_t place, size_t length) {
  bytes rest = {old.data + place, old.size - place};
  const size_t stated = take_number(&rest, 2);
  const bytes kept = take_bytes(&rest, least(stated, length));
  uint8_t field[2 + UINT8_MAX] = {(uint8_t)length};
  memcpy(field + 2, kept.data, kept.size);
  return spliced(old, place, 2 + stated, (bytes){field, 2 + length});
}

static bytes with_edit(bytes old, edit_kind kind, bytes *edits) {
  /* Half the places count from the end, where hints and padding are. */
  const uint32_t distance = take_number(edits, 2);
  const size_t steps = distance / 2 % (old.size + 1);
  const size_t place = distance % 2 == 0 ? steps : old.size - steps;
  const size_t count = take_number(edits, 1);
  const size_t room = old.size - place;
  uint8_t run[UINT8_MAX];
  switch (kind) {
    case FLIP:
      run[0] = (uint8_t)(room > 0 ? old.data[place] ^ 1U << count % 8 : 0);
      return spliced(old, place, 1, (bytes){run, least(1, room)});
    case OVERWRITE: {
      const bytes added = take_bytes(edits, least(count, room));
      return spliced(old, place, added.size, added);
    }
    case FILL:
      memset(run, (int)take_number(edits, 1), count);
      return spliced(old, place, count, (bytes){run, count});
    case INSERT:
      return spliced(old, place, 0, take_bytes(edits, count));
    case REPEAT:
      return spliced(old, place, 0, (bytes){old.data + place, least(count, room)});
    case RESIZE:
      return resized(old, place, count);
    default:
      return spliced(old, place, kind == CUT ? room : count, (bytes){run, 0});
  }
}

specimen edited(const specimen *original, size_t parts, bytes edits) {
  CHECK(parts > 0);
  specimen copy = *original;
  for (size_t part = 0; part < parts; part++) copy.parts[part] = copy_of(copy.parts[part]);
  for (size_t done = 0; done < MAX_EDITS && edits.size > 0; done++) {
    const uint32_t choice = take_number(&edits, 1);
    bytes *const part = &copy.parts[choice / KINDS % parts];
    *part = with_edit(*part, (edit_kind)(choice % KINDS), &edits);
  }
  return copy;
}
