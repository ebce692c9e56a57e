/* A board without logic whose link is standard input and output, to run the service natively. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "board.h"
#include "link.h"
#include "service.h"

const char zq_board_name[] = "stdio";

bool zq_board_read(uint8_t *bytes, size_t count, uint32_t timeout_ms) {
  for (size_t done = 0; done < count;) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, (int)timeout_ms) == 0) return false;
    const ssize_t got = read(STDIN_FILENO, bytes + done, count - done);
    if (got <= 0) _Exit(EXIT_SUCCESS);
    done += (size_t)got;
  }
  return true;
}

void zq_board_write(const uint8_t *bytes, size_t count) {
  if (write(STDOUT_FILENO, bytes, count) != (ssize_t)count) abort();
}

uint8_t *zq_board_memory(size_t *bytes) {
  static _Alignas(8) uint8_t memory[256 * 1024];
  *bytes = sizeof memory;
  return memory;
}

enum { SECTOR_BYTES = 64 * 1024 };
static uint8_t cells[2 * SECTOR_BYTES];

static bool read_flash(uint32_t offset, uint8_t *bytes, size_t count) {
  memcpy(bytes, cells + offset, count);
  return true;
}

static bool program_flash(uint32_t offset, const uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) cells[offset + i] &= bytes[i];
  return true;
}

static bool erase_flash(unsigned sector) {
  memset(cells + (size_t)sector * SECTOR_BYTES, 0xFF, SECTOR_BYTES);
  return true;
}

const zq_flash *zq_board_flash(void) {
  static const zq_flash flash = {SECTOR_BYTES, read_flash, program_flash, erase_flash};
  return &flash;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): board.h declares it so */
bool zq_board_random(uint8_t *bytes, size_t count) {
  (void)bytes;
  (void)count;
  return false;
}

void zq_turn_begin(void) {}

void zq_turn_end(void) {}

const zqsig_port *zq_board_port(void) {
  return NULL;
}

void zq_board_call_begins(unsigned request) {
  (void)request;
}

void zq_board_call_ends(void) {}

int main(void) {
  memset(cells, 0xFF, sizeof cells);
  zq_service_start();
  for (;;) zq_serve_request();
}
