/* Time, which the system supplies and not the board. */
#ifndef ZQ_HAL_WAIT_H
#define ZQ_HAL_WAIT_H

#include <stdint.h>

/* A clock, which wraps. */
uint32_t zq_milliseconds(void);

/* Lets other tasks run until that clock has advanced by so much. */
void zq_sleep(uint32_t milliseconds);

#endif
