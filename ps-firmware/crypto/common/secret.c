#include "common/secret.h"

#include <string.h>

/* More than the deepest chain of calls below a public function, in an optimised build. */
enum { STACK_WIPE_BYTES = 3072 };

/* The compiler cannot know what a volatile pointer will call, so it can neither drop nor inline. */
static void *(*const volatile fill)(void *, int, size_t) = memset;

void zq_wipe(void *memory, size_t bytes) {
  if (memory != NULL) {
    fill(memory, 0, bytes);
  }
}

static void wipe_own_frame(void) {
  uint8_t frame[STACK_WIPE_BYTES];
  fill(frame, 0, sizeof frame);
}

void zq_wipe_stack(void) {
  static void (*const volatile never_inlined)(void) = wipe_own_frame;
  never_inlined();
}

bool zq_equal(const uint8_t *a, const uint8_t *b, size_t bytes) {
  uint32_t difference = 0;
  for (size_t i = 0; i < bytes; i++) {
    difference = zq_opaque(difference | (uint32_t)(a[i] ^ b[i]));
  }
  return difference == 0;
}
