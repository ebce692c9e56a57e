/* NOR flash in RAM, whose power can fail. It checks that flash.h's rules are kept. */
#ifndef RAM_FLASH_H
#define RAM_FLASH_H

#include "fuzz.h"
#include "hal/flash.h"

extern zq_flash ram_flash;
extern uint8_t *cells;
extern size_t changes_of_flash; /* calls to program or erase */
extern bool has_power;

/* Until free_all. */
void new_blank_flash(uint32_t sector_bytes);

/* After that many whole calls, one changes `whole_bytes`, and of the rest only the bits in `mask`.
 * Then every call fails until power is restored. */
void cut_power_after(size_t calls, size_t whole_bytes, uint8_t mask);
void restore_power(void);

#endif
