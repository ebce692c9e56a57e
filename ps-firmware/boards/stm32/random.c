/* The chip's random generator, which runs from the PLL's 48 MHz output. It is on only during a
 * call, and so starts afresh after an error. */
#include <string.h>

#include "hal/board.h"
#include "stm32.h"

enum { CONTROL = 0x0, STATUS = 0x4, DATA = 0x8 };
enum { ENABLE = 0x04, READY = 0x01, ERRORS = 0x66 };
enum { MOST_POLLS = 10000 }; /* a word takes under a microsecond */

static volatile uint32_t *generator(uint32_t offset) {
  return zq_register(ZQ_RNG_BASE + offset);
}

static bool draw(uint32_t *word) {
  for (unsigned poll = 0; poll < MOST_POLLS; poll++) {
    const uint32_t status = *generator(STATUS);
    if ((status & ERRORS) != 0) return false;
    if ((status & READY) != 0) {
      *word = *generator(DATA);
      return true;
    }
  }
  return false;
}

/* As the reference manual asks, the first word is not used, and no word may equal the last. */
bool zq_board_random(uint8_t *bytes, size_t count) {
  *generator(STATUS) = 0;
  *generator(CONTROL) = ENABLE;
  uint32_t word = 0;
  bool well = draw(&word);
  for (size_t i = 0; well && i < count; i++) {
    if (i % 4 == 0) {
      const uint32_t last = word;
      well = draw(&word) && word != last;
    }
    bytes[i] = (uint8_t)(word >> i % 4 * 8);
  }
  *generator(CONTROL) = 0;
  if (!well) memset(bytes, 0, count);
  return well;
}
