/* The byte stream to the host. */
#ifndef ZQ_HAL_SERIAL_H
#define ZQ_HAL_SERIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Sleeps until `count` bytes have come. False if the link falls silent for timeout_ms first. */
bool zq_board_read(uint8_t *bytes, size_t count, uint32_t timeout_ms);

/* Drops the rest if the transmitter stalls, which the host takes as noise. */
void zq_board_write(const uint8_t *bytes, size_t count);

#endif
