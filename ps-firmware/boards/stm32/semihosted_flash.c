/* QEMU's STM32s have no flash controller. There, and only if asked, a file of the host stands in
 * for the two sectors, through Arm's semihosting calls. zqsig.sim.qemu asks by loading MARKER and
 * the file's name where the sectors would be. */
#include "semihosted_flash.h"

#include <string.h>

#include "stm32.h"

enum { OPEN = 0x01, WRITE = 0x05, READ = 0x06, SEEK = 0x0A, FOR_UPDATE = 3 };
enum { PIECE_BYTES = 256 };

static const char MARKER[] = "zqsig: the flash is the file ";

static int32_t call_host(uint32_t operation, uintptr_t first, uintptr_t second, uintptr_t third) {
  const uintptr_t arguments[] = {first, second, third};
  register uint32_t result __asm__("r0") = operation;
  register const uintptr_t *block __asm__("r1") = arguments;
  __asm__ volatile("bkpt 0xAB" : "+r"(result) : "r"(block) : "memory");
  return (int32_t)result;
}

static const char *request(void) {
  return (const char *)zq_register(ZQ_STORE_BASE);
}

static bool transfer(uint32_t operation, uint32_t offset, const void *bytes, size_t count) {
  static int32_t file = -1;
  const char *name = request() + sizeof MARKER - 1;
  if (file < 0) file = call_host(OPEN, (uintptr_t)name, FOR_UPDATE, strlen(name));
  return call_host(SEEK, (uintptr_t)file, offset, 0) == 0 &&
         call_host(operation, (uintptr_t)file, (uintptr_t)bytes, count) == 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the host writes there */
static bool read_file(uint32_t offset, uint8_t *bytes, size_t count) {
  return transfer(READ, offset, bytes, count);
}

static bool program_file(uint32_t offset, const uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i += 4) {
    uint32_t cells = 0;
    uint32_t word = 0;
    if (!transfer(READ, offset + i, &cells, sizeof cells)) return false;
    memcpy(&word, bytes + i, sizeof word);
    cells &= word;
    if (!transfer(WRITE, offset + i, &cells, sizeof cells)) return false;
  }
  return true;
}

static bool erase_file(unsigned sector) {
  uint8_t blank[PIECE_BYTES];
  memset(blank, 0xFF, sizeof blank);
  for (uint32_t done = 0; done < ZQ_SECTOR_BYTES; done += sizeof blank) {
    if (!transfer(WRITE, sector * ZQ_SECTOR_BYTES + done, blank, sizeof blank)) return false;
  }
  return true;
}

const zq_flash *zq_semihosted_flash(void) {
  static const zq_flash file = {ZQ_SECTOR_BYTES, read_file, program_file, erase_file};
  return zq_is_emulated() && memcmp(request(), MARKER, sizeof MARKER - 1) == 0 ? &file : NULL;
}
