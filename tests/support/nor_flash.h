/* A flash in memory, whose power can be cut in the middle of an operation. A torn cell may read one
 * way at one start and another way at the next, so the flash has two readings. */
#ifndef NOR_FLASH_H
#define NOR_FLASH_H

#include "hal/flash.h"

enum { NOR_MOST_BYTES = 2 * 64 * 1024 };

typedef enum {
  TEAR_BEFORE,     /* nothing has changed */
  TEAR_AFTER,      /* all has */
  TEAR_FIRST_PART, /* of the bytes */
  TEAR_LAST_PART,
  TEAR_BITS,        /* some bits have, and not the same in both readings */
  TEAR_SEEMS_WHOLE, /* these two in the present reading, and the opposite in the other */
  TEAR_SEEMS_UNDONE,
  TEARS,
  TEAR_CHOSEN /* by nor_cut_after */
} nor_tear;

typedef struct {
  uint8_t reading[2][NOR_MOST_BYTES];
} nor_cells;

extern zq_flash nor_flash;
extern nor_cells nor;
extern unsigned nor_programs, nor_erases; /* since the power came on */

/* A blank flash, with power and without wear. */
void nor_new(uint32_t sector_bytes);

void nor_copy(nor_cells *to, const nor_cells *from);

/* Counts from the lowest bit of the first byte. */
void nor_flip(uint32_t bit);

/* From now on, neither a program nor an erase changes this byte. */
void nor_wear_out(uint32_t offset);

uint8_t nor_noise(void);

/* The power will fail in that program or erase, counted from 1; with 0, never. */
void nor_power_on(unsigned cut_at, nor_tear tear);

/* After that many more operations, one changes `whole_bytes`, and of the rest only the bits in
 * `mask`. Then the power has failed. */
void nor_cut_after(size_t operations, size_t whole_bytes, uint8_t mask);

bool nor_has_power(void);

/* Programs and erases since the power came on. */
size_t nor_changes(void);

void nor_swap_readings(void);

/* In either reading. */
bool nor_holds(const uint8_t *bytes, size_t count);

#endif
