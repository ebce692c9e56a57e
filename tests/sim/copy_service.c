/* Stands in for the service, to try the board and its port on the copier. Each byte from the link
 * names a trial; the answer is one byte, 1 if all was well. */
#include <string.h>

#include "apps/service/serve.h"
#include "board.h"

enum { SOURCE = 0, TARGET = 4, START = 8, STATUS = 12 };
enum { BYTES = 128, LINE = ZQSIG_DMA_ALIGNMENT, TARGET_AT = 1024 };

/* Called through pointers, so that the compiler cannot put its own code in their place. */
static void *(*volatile copy_bytes)(void *, const void *, size_t) = memcpy;
static void *(*volatile fill_bytes)(void *, int, size_t) = memset;

static bool copy(const zqsig_port *port, char trial) {
  static uint8_t salt;
  uint8_t *source = port->dma_memory;
  uint8_t *target = source + TARGET_AT;
  salt++;
  for (size_t i = 0; i < BYTES; i++) source[i] = (uint8_t)(i * 7 + salt);
  fill_bytes(target, 0, BYTES);
  port->clean_cache(NULL, source, trial == 'c' ? BYTES - LINE : BYTES);
  if (trial == 'd') port->invalidate_cache(NULL, target, BYTES);
  if (trial != 't' && trial != 'd') port->clean_cache(NULL, target, BYTES);
  if (trial == 'e') port->invalidate_cache(NULL, target, BYTES);
  port->write_register(NULL, SOURCE, port->dma_address);
  port->write_register(NULL, TARGET,
                       port->dma_address + (trial == 'o' ? ZQSIG_DMA_BYTES : TARGET_AT));
  port->write_register(NULL, START, BYTES / 8 - 1);
  /* In this trial the interrupt is high before the wait begins. */
  for (int i = 0; trial == 'l' && i < 20; i++) (void)port->read_register(NULL, SOURCE);
  if (!port->wait_interrupt(NULL, 1000) || port->read_register(NULL, STATUS) != 1) return false;
  if (trial == 'n') {
    target[0] = source[0];
    port->clean_cache(NULL, target, LINE);
  }
  if (trial != 'e') port->invalidate_cache(NULL, target, trial == 'i' ? BYTES - LINE : BYTES);
  return memcmp(source, target, BYTES) == 0;
}

static bool strings_are_right(void) {
  enum { ROOM = 160 };
  uint8_t from[ROOM];
  uint8_t to[ROOM];
  for (size_t i = 0; i < ROOM; i++) from[i] = (uint8_t)(i + 1);
  for (size_t count = 0; count <= ROOM - 16; count++) {
    for (size_t at = 0; at < 8; at++) {
      for (size_t i = 0; i < ROOM; i++) to[i] = 0xEE;
      if (copy_bytes(to + at, from + count % 8, count) != to + at) return false;
      for (size_t i = 0; i < ROOM; i++) {
        if (to[i] != (i - at < count ? from[i - at + count % 8] : 0xEE)) return false;
      }
      if (fill_bytes(to + at, 0xC3, count) != to + at) return false;
      for (size_t i = 0; i < ROOM; i++) {
        if (to[i] != (i - at < count ? 0xC3 : 0xEE)) return false;
      }
    }
  }
  return true;
}

/* Each turn is 3 instructions. The NEON register must outlast the ticks that fall within. */
static bool spin(uint32_t turns) {
  uint32_t kept = 0x600DF00D;
  __asm__ volatile(
      "vpush {d16}\n"
      "vdup.32 d16, %1\n"
      "1: nop\n"
      "subs %0, %0, #1\n"
      "bne 1b\n"
      "vmov.32 %1, d16[1]\n"
      "vpop {d16}"
      : "+r"(turns), "+r"(kept)
      :
      : "cc");
  return kept == 0x600DF00D;
}

static bool use_stack(void) {
  volatile uint8_t block[2000];
  for (size_t i = 0; i < sizeof block; i++) block[i] = 1;
  return block[0] == 1;
}

static bool run(char trial) {
  static bool (*volatile deep)(void) = use_stack;
  if (trial >= '1' && trial <= '9') return spin(1000U * (uint32_t)(trial - '0'));
  switch (trial) {
    case 's':
      return strings_are_right();
    case 'm':
      return spin(1000000);
    case 'k':
      return deep();
    case 'h':
      zq_board_halt("as it was told");
    case 'z':
      return zq_board_port()->wait_interrupt(NULL, UINT32_MAX);
    case 'u':
      __builtin_trap();
    case 'w':
      *(volatile char *)zq_board_name = 0;
      return false;
    default:
      return copy(zq_board_port(), trial);
  }
}

void zq_serve(void) {
  uint8_t trial = 0;
  if (!zq_board_read(&trial, 1, 1000)) return;
  zq_board_call_begins(trial);
  const uint8_t well = run((char)trial);
  zq_board_call_ends();
  zq_board_write(&well, 1);
}
