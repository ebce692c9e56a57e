#include "bare.h"
#include "check.h"

void fail(const char *file, int line, const char *condition) {
  zq_bare_print(file);
  zq_bare_print(":");
  zq_bare_print_number(line);
  zq_bare_print(": failed: ");
  zq_bare_print(condition);
  zq_bare_exit(1);
}
