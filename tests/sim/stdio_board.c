/* A board without logic whose link is standard input and output, to run the service natively. */
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "board.h"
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

const zqsig_port *zq_board_port(void) {
  return NULL;
}

void zq_board_call_begins(unsigned request) {
  (void)request;
}

void zq_board_call_ends(void) {}

int main(void) {
  for (;;) zq_serve_request();
}
