/* The link: UART 0 at 115200 baud, 8 data bits, no parity. Its FIFOs hold 64 bytes. */
#include "FreeRTOS.h"
#include "hal/board.h"
#include "task.h"
#include "zynq.h"

enum { CONTROL = 0x00, MODE = 0x04, ENABLE_EVENTS = 0x08, DISABLE_EVENTS = 0x0C, EVENTS = 0x14 };
enum { RATE = 0x18, RECEIVE_TRIGGER = 0x20, STATUS = 0x2C, FIFO = 0x30, SAMPLES = 0x34 };
enum { RESET_BOTH = 0x03, ENABLE_BOTH = 0x14, DISABLE_BOTH = 0x28, EIGHT_NONE_ONE = 0x20 };
enum { RECEIVED = 0x01, RECEIVER_EMPTY = 0x02, TRANSMITTER_FULL = 0x10, ALL_EVENTS = 0x1FFF };
enum { BAUD = 115200, SAMPLES_PER_BIT = 7, STALL_MS = 1000 };

static volatile uint32_t *uart(uint32_t offset) {
  return zq_register(ZQ_UART_BASE + offset);
}

void zq_uart_start(void) {
  *uart(CONTROL) = DISABLE_BOTH;
  *uart(DISABLE_EVENTS) = ALL_EVENTS;
  *uart(MODE) = EIGHT_NONE_ONE;
  *uart(RATE) = ZQ_UART_CLOCK_HZ / (BAUD * SAMPLES_PER_BIT);
  *uart(SAMPLES) = SAMPLES_PER_BIT - 1;
  *uart(RECEIVE_TRIGGER) = 1;
  *uart(CONTROL) = DISABLE_BOTH | RESET_BOTH;
  *uart(CONTROL) = ENABLE_BOTH;
  *uart(ENABLE_EVENTS) = RECEIVED;
}

static bool is_empty(void) {
  return (*uart(STATUS) & RECEIVER_EMPTY) != 0;
}

bool zq_board_read(uint8_t *bytes, size_t count, uint32_t timeout_ms) {
  for (size_t i = 0; i < count; i++) {
    while (is_empty()) {
      *uart(EVENTS) = RECEIVED;
      /* A byte that came before the event was cleared will raise no other. */
      if (is_empty() && !zq_interrupt_wait(ZQ_UART_INTERRUPT, timeout_ms * 1000)) return false;
    }
    bytes[i] = (uint8_t)*uart(FIFO);
  }
  return true;
}

void zq_board_write(const uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    for (unsigned ticks = 0; (*uart(STATUS) & TRANSMITTER_FULL) != 0; ticks++) {
      if (ticks == pdMS_TO_TICKS(STALL_MS)) return;
      vTaskDelay(1); /* the FIFO lasts five ticks */
    }
    *uart(FIFO) = bytes[i];
  }
}
