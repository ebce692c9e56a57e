#include "bare.h"

#include <string.h>

#include "services.h"

size_t zq_service(int service, const void *address, size_t count);
int main(void);

extern char zq_data_start[], zq_data_end[], zq_data_image[], zq_bss_start[], zq_bss_end[];

size_t zq_bare_read(void *bytes, size_t count) {
  return zq_service(ZQ_SERVICE_READ, bytes, count);
}

void zq_bare_write(const void *bytes, size_t count) {
  zq_service(ZQ_SERVICE_WRITE, bytes, count);
}

void zq_bare_print(const char *text) {
  zq_bare_write(text, strlen(text));
}

void zq_bare_print_number(int32_t number) {
  char text[sizeof "-2147483648"];
  size_t first = sizeof text;
  uint32_t rest = number < 0 ? 0 - (uint32_t)number : (uint32_t)number;
  do {
    text[--first] = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest != 0);
  if (number < 0) text[--first] = '-';
  zq_bare_write(text + first, sizeof text - first);
}

void zq_bare_exit(int status) {
  for (;;) zq_service(ZQ_SERVICE_EXIT, NULL, (size_t)status);
}

void zq_bare_start(void) {
  memcpy(zq_data_start, zq_data_image, (uintptr_t)zq_data_end - (uintptr_t)zq_data_start);
  memset(zq_bss_start, 0, (uintptr_t)zq_bss_end - (uintptr_t)zq_bss_start);
  zq_bare_exit(main());
}
