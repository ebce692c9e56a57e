/* An STM32 as the service sees it. */
#include "board.h"

#include "stm32.h"

const char zq_board_name[] = ZQ_CHIP;

extern uint8_t zq_arena_start[];
extern uint8_t zq_arena_end[];

uint8_t *zq_board_memory(size_t *bytes) {
  *bytes = (uintptr_t)zq_arena_end - (uintptr_t)zq_arena_start;
  return zq_arena_start;
}

const zqsig_port *zq_board_port(void) {
  return NULL;
}

void zq_board_start(void) {
  zq_clocks_start();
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
  for (;;) zq_board_idle();
}

void zq_board_idle(void) {
  __asm__ volatile("dsb\n\twfi" : : : "memory");
}
