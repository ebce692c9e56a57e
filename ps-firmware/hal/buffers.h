/* The board's RAM. */
#ifndef ZQ_HAL_BUFFERS_H
#define ZQ_HAL_BUFFERS_H

#include <stddef.h>
#include <stdint.h>

/* The one block, aligned to 8 bytes, for all workspaces, prepared keys and pools. */
uint8_t *zq_board_memory(size_t *bytes);

/* A large static buffer is declared ZQ_BUFFER, and reached only through zq_board_buffer, after
 * zq_board_start. It starts as zeros. A chip with `buffer_ram` in boards/chips.toml keeps these
 * there, if it finds that RAM. */
#ifdef ZQ_HAS_BUFFER_RAM
#define ZQ_BUFFER __attribute__((section(".buffers")))
void *zq_board_buffer(void *declared);
#else
#define ZQ_BUFFER
static inline void *zq_board_buffer(void *declared) {
  return declared;
}
#endif

#endif
