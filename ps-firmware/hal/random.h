/* The chip's random generator. */
#ifndef ZQ_HAL_RANDOM_H
#define ZQ_HAL_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its raw output. False, and zeros, if there is none or it is faulty. */
bool zq_board_random(uint8_t *bytes, size_t count);

#endif
