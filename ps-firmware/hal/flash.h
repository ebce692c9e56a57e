/* Two sectors of NOR flash, one after the other. Offsets count from the start of the first. */
#ifndef ZQ_FLASH_H
#define ZQ_FLASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each call returns when the flash is done, or false on its error or after a deadline. */
typedef struct {
  uint32_t sector_bytes; /* at most 256 KiB */
  bool (*read)(uint32_t offset, uint8_t *bytes, size_t count);
  /* Only clears bits, and may do so again in a word that it has programmed. `offset` and `count`
   * are multiples of 4; `bytes` needs no alignment. */
  bool (*program)(uint32_t offset, const uint8_t *bytes, size_t count);
  /* Sets every bit of sector 0 or 1. */
  bool (*erase)(unsigned sector);
} zq_flash;

/* The two sectors that the vault keeps its state in. Tasks call it, one at a time. */
const zq_flash *zq_board_flash(void);

#endif
