#define _POSIX_C_SOURCE 200809L /* NOLINT: the standard's own name, for clock_gettime */
#include "wires.h"

#include <errno.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

static uint32_t read_mapped(void *context, uint32_t offset) {
  return ((const zq_mapping *)context)->registers[offset / sizeof(uint32_t)];
}

static void write_mapped(void *context, uint32_t offset, uint32_t value) {
  ((const zq_mapping *)context)->registers[offset / sizeof(uint32_t)] = value;
}

/* UIO masks the line each time that it fires. Unmasked while still high, it fires again. */
static bool sleep_on_uio(void *context, uint32_t timeout_us) {
  struct pollfd line = {.fd = ((const zq_mapping *)context)->interrupt, .events = POLLIN};
  uint32_t word = 1;
  if (write(line.fd, &word, sizeof word) != sizeof word) return false;
  const int ready = poll(&line, 1, (int)(timeout_us / 1000 + 1));
  if (ready < 0) return errno == EINTR;
  return ready > 0 && read(line.fd, &word, sizeof word) == sizeof word;
}

static uint64_t microseconds(void *context) {
  (void)context;
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000U + (uint64_t)now.tv_nsec / 1000U;
}

zq_wires zq_mapped_wires(zq_mapping *mapping) {
  return (zq_wires){mapping, read_mapped, write_mapped, sleep_on_uio, microseconds};
}
