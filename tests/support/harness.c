#include "harness.h"

#include <string.h>

unsigned variant_under_test;

uint32_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(state >> 32);
}

void fill_random(void *out, size_t bytes) {
  for (size_t i = 0; i < bytes; i++) {
    ((uint8_t *)out)[i] = (uint8_t)(next_random() >> 24);
  }
}

bool all_zero(const void *memory, size_t bytes) {
  const uint8_t *at = memory;
  return bytes == 0 || (at[0] == 0 && same(at, at + 1, bytes - 1));
}

bool same(const void *a, const void *b, size_t bytes) {
  return memcmp(a, b, bytes) == 0;
}
