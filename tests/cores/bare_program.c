/* Does what its first byte of input says. */
#include <stdbool.h>
#include <string.h>

#include "bare.h"

static int echo(void) {
  static volatile int status = 42; /* in initialised data */
  uint8_t piece[7];
  for (size_t count = 1; count > 0;) {
    count = zq_bare_read(piece, sizeof piece);
    zq_bare_write(piece, count);
  }
  zq_bare_print_number(INT32_MIN);
  return status;
}

static void descend(unsigned depth);
static void (*const volatile never_inlined)(unsigned) = descend;

static void descend(unsigned depth) {
  volatile uint32_t frame[64];
  frame[0] = depth;
  if (depth > 1) never_inlined(depth - 1);
  (void)frame[0];
}

static int measure(void) {
  zq_region_begin("a \"shallow\" one");
  never_inlined(2);
  zq_region_end();
  zq_region_begin("deep");
  never_inlined(10);
  zq_region_end();
  return 0;
}

enum { ROOM = 200 };

static bool copies_and_fills(size_t to, size_t from, size_t count) {
  static volatile uint8_t source[ROOM];
  static volatile uint8_t target[ROOM];
  for (size_t i = 0; i < ROOM; i++) {
    source[i] = (uint8_t)(i + 1);
    target[i] = 0;
  }
  uint8_t *const start = (uint8_t *)target + to;
  bool right = memcpy(start, (uint8_t *)source + from, count) == start;
  for (size_t i = 0; i < ROOM; i++) right &= target[i] == (i - to < count ? i - to + from + 1 : 0);
  right &= memset(start, (int)(0x1F0 + from), count) == start;
  for (size_t i = 0; i < ROOM; i++) right &= target[i] == (i - to < count ? 0xF0 + from : 0);
  return right;
}

static int try_strings(void) {
  for (size_t count = 0; count < ROOM - 4; count++) {
    for (size_t offsets = 0; offsets < 16; offsets++) {
      if (!copies_and_fills(offsets / 4, offsets % 4, count)) return 1;
    }
  }
  return 0;
}

int main(void) {
  char task = 0;
  zq_bare_read(&task, 1);
  if (task == 'e') return echo();
  if (task == 'm') return measure();
  if (task == 's') return try_strings();
  for (;;) {
    if (task == 'n') zq_region_begin("again");
  }
}
