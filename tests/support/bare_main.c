/* Runs tests on a bare core. The builder defines TESTS as RUN(first) RUN(second) and so on. */
#include <string.h>

#include "bare.h"
#include "harness.h"

#ifndef TESTS
#define TESTS
#endif

static _Alignas(8) uint8_t heap[6 << 20];
static size_t used;

void *allocate(size_t bytes) {
  uint8_t *const memory = heap + used;
  used += (bytes + 7) / 8 * 8;
  CHECK(used <= sizeof heap);
  return memset(memory, 0, bytes);
}

#define RUN(name)  \
  void name(void); \
  name();          \
  used = 0;        \
  zq_bare_print(#name "\n");

int main(void) {
  TESTS
  return 0;
}
