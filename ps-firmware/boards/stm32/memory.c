/* Where the service's large buffers lie, and what is left to lend. */
#include <string.h>

#include "hal/board.h"
#include "stm32.h"

extern uint8_t zq_arena_start[];
extern uint8_t zq_arena_end[];
extern uint8_t zq_buffers_start[];
extern uint8_t zq_buffers_end[];

static size_t buffer_bytes(void) {
  return (uintptr_t)zq_buffers_end - (uintptr_t)zq_buffers_start;
}

/* Without core-coupled RAM, as in QEMU, the buffers take the end of what would be lent. */
static uintptr_t arena_end(void) {
  return (uintptr_t)zq_arena_end - (zq_has_core_coupled_ram() ? 0 : buffer_bytes());
}

#ifdef ZQ_HAS_BUFFER_RAM
void *zq_board_buffer(void *declared) {
  if (zq_has_core_coupled_ram()) return declared;
  return (void *)zq_register(arena_end() + ((uintptr_t)declared - (uintptr_t)zq_buffers_start));
}
#endif

void zq_buffers_clear(void) {
  memset(zq_board_buffer(zq_buffers_start), 0, buffer_bytes());
}

uint8_t *zq_board_memory(size_t *bytes) {
  *bytes = arena_end() - (uintptr_t)zq_arena_start;
  return zq_arena_start;
}
