/* The link: USART2 on PA2 (out) and PA3 (in), at 115200 baud, 8 data bits, no parity.
 * It has no FIFO, so its interrupt fills a ring. */
#include "FreeRTOS.h"
#include "hal/board.h"
#include "stm32.h"
#include "task.h"

enum { STATUS = 0x00, DATA = 0x04, RATE = 0x08, CONTROL = 0x0C };
enum { OVERRUN = 0x08, RECEIVED = 0x20, TRANSMITTER_EMPTY = 0x80 };
enum { RUNNING = 0x200C, INTERRUPT_ON_RECEIVED = 0x20 };
enum { BAUD = 115200, INTERRUPT = 38, NOTIFICATION = 1, RING_BYTES = 256 };
enum { NVIC_ENABLE = 0x000, NVIC_DISABLE = 0x080, MOST_POLLS = 100000 };

static volatile uint8_t ring[RING_BYTES];
static volatile uint32_t stored; /* these two count for ever, and wrap */
static volatile uint32_t taken;
static TaskHandle_t volatile reader;

static volatile uint32_t *usart(uint32_t offset) {
  return zq_register(ZQ_USART_BASE + offset);
}

static void set_field(uint32_t offset, uint32_t mask, uint32_t value) {
  volatile uint32_t *port = zq_register(ZQ_GPIOA_BASE + offset);
  *port = (*port & ~mask) | value;
}

static void set_interrupt(uint32_t bank) {
  *zq_register(ZQ_NVIC_BASE + bank + INTERRUPT / 32 * 4) = 1U << INTERRUPT % 32;
}

void zq_usart_start(void) {
  enum { MODE = 0x00, PULL = 0x0C, FUNCTION = 0x20, PRIORITIES = 0x300 };
  set_field(FUNCTION, 0xFF00, 0x7700);
  set_field(PULL, 0xC0, 0x40); /* an open input idles high */
  set_field(MODE, 0xF0, 0xA0);
  *usart(RATE) = (zq_usart_hz() + BAUD / 2) / BAUD;
  *usart(CONTROL) = RUNNING;
  ((volatile uint8_t *)zq_register(ZQ_NVIC_BASE + PRIORITIES))[INTERRUPT] =
      configMAX_SYSCALL_INTERRUPT_PRIORITY;
}

/* Reading the status and then the data also clears an overrun. */
void zq_usart_interrupt(void) {
  while (stored - taken < RING_BYTES && (*usart(STATUS) & (RECEIVED | OVERRUN)) != 0) {
    ring[stored % RING_BYTES] = (uint8_t)*usart(DATA);
    stored++;
  }
  if (stored - taken == RING_BYTES) set_interrupt(NVIC_DISABLE); /* until the ring has been read */
  BaseType_t woken = pdFALSE;
  vTaskNotifyGiveIndexedFromISR(reader, NOTIFICATION, &woken);
  portYIELD_FROM_ISR(woken);
}

bool zq_board_read(uint8_t *bytes, size_t count, uint32_t timeout_ms) {
  reader = xTaskGetCurrentTaskHandle();
  for (size_t i = 0; i < count; i++) {
    while (stored == taken) {
      *usart(CONTROL) = RUNNING | INTERRUPT_ON_RECEIVED;
      set_interrupt(NVIC_ENABLE);
      const TickType_t ticks = pdMS_TO_TICKS(timeout_ms) + 1;
      if (ulTaskNotifyTakeIndexed(NOTIFICATION, pdTRUE, ticks) == 0) return false;
    }
    bytes[i] = ring[taken % RING_BYTES];
    ring[taken % RING_BYTES] = 0; /* keys come this way */
    taken++;
  }
  return true;
}

void zq_board_write(const uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    /* The wait should be one byte's time at most: there is no flow control to stall it. */
    for (unsigned poll = 0; (*usart(STATUS) & TRANSMITTER_EMPTY) == 0; poll++) {
      if (poll == MOST_POLLS) return;
    }
    *usart(DATA) = bytes[i];
  }
}
