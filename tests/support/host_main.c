/* Runs one test on the host. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

static struct {
  const char *name;
  void (*run)(void);
} tests[128];
static size_t test_count;

static void *allocations[4096];
static size_t allocation_count;

void register_test(const char *name, void (*run)(void)) {
  CHECK(test_count < COUNT(tests));
  tests[test_count].name = name;
  tests[test_count++].run = run;
}

void fail(const char *file, int line, const char *condition) {
  (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  _Exit(EXIT_FAILURE);
}

void *allocate(size_t bytes) {
  CHECK(bytes > 0 && allocation_count < COUNT(allocations));
  void *memory = calloc(1, bytes);
  CHECK(memory != NULL);
  allocations[allocation_count++] = memory;
  return memory;
}

int main(int argc, char **argv) {
  variant_under_test = argc > 2 ? (unsigned)strtoul(argv[2], NULL, 10) : 0;
  for (size_t i = 0; argc >= 2 && i < test_count; i++) {
    if (strcmp(tests[i].name, argv[1]) == 0) {
      tests[i].run();
      while (allocation_count > 0) {
        free(allocations[--allocation_count]);
      }
      return EXIT_SUCCESS;
    }
  }
  fail(__FILE__, __LINE__, "the argument names a test");
}
