/* The library and the driver as a board's Linux runs them, for qemu-arm. The logic is in another
 * process: requests go to standard output, answers come from standard input, and the DMA memory is
 * the file that the first argument names. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the standard's own name */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../drivers/zqsig/native/ip.h"
#include "../../drivers/zqsig/native/local.h"

enum { READ, WRITE, SLEEP, TIME, REQUEST, REPLY };
enum { PAYLOAD_BYTES = 0xFFFF, SERVICE_BYTES = 1 << 22 };

static void require(bool holds) {
  if (!holds) _Exit(EXIT_FAILURE);
}

static uint32_t ask(uint32_t what, uint32_t first, uint32_t second) {
  const uint32_t question[] = {what, first, second};
  uint32_t answer = 0;
  require(fwrite(question, sizeof question, 1, stdout) == 1 && fflush(stdout) == 0);
  require(fread(&answer, sizeof answer, 1, stdin) == 1);
  return answer;
}

static uint32_t read_register(void *context, uint32_t offset) {
  (void)context;
  return ask(READ, offset, 0);
}

static void write_register(void *context, uint32_t offset, uint32_t value) {
  (void)context;
  (void)ask(WRITE, offset, value);
}

static bool sleep_on_line(void *context, uint32_t timeout_us) {
  (void)context;
  return ask(SLEEP, timeout_us, 0) != 0;
}

static uint64_t microseconds(void *context) {
  (void)context;
  return ask(TIME, 0, 0);
}

/* Arguments: the file, its bus address, ZQSIG_OFFLOAD_*, and whether to poll. */
int main(int argc, char **argv) {
  require(argc == 5 && sizeof(void *) == 4);
  const int file = open(argv[1], O_RDWR);
  void *memory = mmap(NULL, ZQSIG_DMA_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  require(memory != MAP_FAILED); /* NOLINT(performance-no-int-to-ptr) */

  static zq_ip ip = {.wires = {NULL, read_register, write_register, sleep_on_line, microseconds}};
  ip.polling = strcmp(argv[4], "1") == 0;
  const uint32_t address = (uint32_t)strtoul(argv[2], NULL, 10);
  require(zq_ip_open(&ip, memory, address, (unsigned)strtoul(argv[3], NULL, 10)) == ZQSIG_OK);
  zq_local *service = zq_local_open(ip.accel, SERVICE_BYTES);
  require(service != NULL);

  /* Each is a request's kind in the top half and its length in the bottom; 0 ends them. */
  static uint8_t request[PAYLOAD_BYTES];
  static uint8_t reply[PAYLOAD_BYTES];
  for (uint32_t next = 0; (next = ask(REQUEST, 0, 0)) != 0;) {
    const size_t bytes = next & PAYLOAD_BYTES;
    require(fread(request, 1, bytes, stdin) == bytes);
    zq_elapsed elapsed;
    const size_t length =
        zq_local_request(service, next >> 16, request, bytes, reply, sizeof reply, &elapsed);
    (void)ask(REPLY, (uint32_t)length, 0);
    require(fwrite(reply, 1, length, stdout) == length);
  }
  zq_local_close(service);
  return zqsig_driver_wipe(&ip.driver) == ZQSIG_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
