/* What the service needs from a board. */
#ifndef ZQ_BOARD_H
#define ZQ_BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "flash.h"
#include "zqsig/driver.h"

extern const char zq_board_name[];

/* Sets up the link and the interrupts. Called once, before the scheduler starts. */
void zq_board_start(void);

/* Sleeps until `count` bytes have come. False if the link falls silent for timeout_ms first. */
bool zq_board_read(uint8_t *bytes, size_t count, uint32_t timeout_ms);

/* Drops the rest if the transmitter stalls, which the host takes as noise. */
void zq_board_write(const uint8_t *bytes, size_t count);

/* The one block, aligned to 8 bytes, for all workspaces, prepared keys and pools. */
uint8_t *zq_board_memory(size_t *bytes);

/* A large static buffer of the service is declared ZQ_BUFFER, and reached only through
 * zq_board_buffer, after zq_board_start. It starts as zeros. The STM32F407 keeps these in its
 * core-coupled RAM, if it finds that. */
#ifdef __ARM_ARCH_7EM__
#define ZQ_HAS_BUFFER_RAM
#define ZQ_BUFFER __attribute__((section(".buffers")))
void *zq_board_buffer(void *declared);
#else
#define ZQ_BUFFER
static inline void *zq_board_buffer(void *declared) {
  return declared;
}
#endif

/* The two sectors that the vault keeps its state in. Tasks call it, one at a time. */
const zq_flash *zq_board_flash(void);

/* Raw output of the chip's random generator. False, and zeros, if there is none or it is faulty. */
bool zq_board_random(uint8_t *bytes, size_t count);

/* NULL on a board without logic, or with no bitstream in it. */
const zqsig_port *zq_board_port(void);

/* These surround the library's work on each request, for whatever measures it. */
void zq_board_call_begins(unsigned request);
void zq_board_call_ends(void);

/* Sleeps until any interrupt. */
void zq_board_idle(void);

/* Wipes the registers, all data and stacks, and the logic, and sleeps until a reset. */
_Noreturn void zq_board_halt(const char *reason);

#endif
