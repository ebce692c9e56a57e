/* An STM32 as the service sees it. */
#include "board.h"

#include <string.h>

#include "stm32.h"

const char zq_board_name[] = ZQ_CHIP;

const zqsig_port *zq_board_port(void) {
  return NULL;
}

void zq_board_start(void) {
  zq_clocks_start();
  zq_buffers_clear();
  zq_usart_start();
}

/* The simulator, like a debugger, watches for these three by address and reads their argument. */

void zq_board_call_begins(unsigned request) {
  (void)request;
}

void zq_board_call_ends(void) {}

void zq_board_halt(const char *reason) {
  (void)reason;
  __asm__ volatile("cpsid i");
  size_t bytes = 0;
  uint8_t *lent = zq_board_memory(&bytes);
  memset(lent, 0, bytes);
  for (;;) zq_board_idle();
}

void zq_board_idle(void) {
  __asm__ volatile("dsb\n\twfi" : : : "memory");
}
