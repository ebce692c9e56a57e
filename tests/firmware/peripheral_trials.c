/* Stands in for the service, to reach a board's flash and generator. A request is a letter, two
 * numbers of 4 bytes and, to program, the data. The reply is 1 for success, then any data. */
#include "apps/service/serve.h"
#include "board.h"

enum { PATIENCE_MS = 600000 }; /* QEMU's clock runs on while the host is busy */

static uint8_t data[1024];

static bool run(char trial, uint32_t offset, uint32_t count) {
  const zq_flash *flash = zq_board_flash();
  switch (trial) {
    case 'r':
      return flash->read(offset, data + 1, count);
    case 'p':
      return zq_board_read(data + 1, count, PATIENCE_MS) && flash->program(offset, data + 1, count);
    case 'e':
      return flash->erase(offset);
    case 's':
      return flash->sector_bytes == offset;
    case 'g':
      return zq_board_random(data + 1, count);
    case 'w':                                          /* any register */
      *(volatile uint32_t *)(uintptr_t)offset = count; /* NOLINT(performance-no-int-to-ptr) */
      return true;
    default:
      return zq_board_port() != NULL;
  }
}

void zq_serve(void) {
  uint8_t trial = 0;
  uint32_t numbers[2];
  if (!zq_board_read(&trial, 1, 1000)) return;
  if (trial == '?' || trial == '!') { /* echoed, to show that it has booted */
    zq_board_write(&trial, 1);
    return;
  }
  if (!zq_board_read((uint8_t *)numbers, sizeof numbers, PATIENCE_MS)) return;
  zq_board_call_begins(trial);
  data[0] = run((char)trial, numbers[0], numbers[1]);
  zq_board_call_ends();
  zq_board_write(data, 1 + (trial == 'r' || trial == 'g' ? numbers[1] : 0));
}
