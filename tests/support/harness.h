/* A test is `TEST(name) { ... }`. The program runs the one that its first argument names. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "check.h"

void register_test(const char *name, void (*run)(void));

#ifdef ON_BARE_CORE
#define TEST(name) void name(void)
#else
#define TEST(name)                                            \
  static void name(void);                                     \
  __attribute__((constructor)) static void add_##name(void) { \
    register_test(#name, name);                               \
  }                                                           \
  static void name(void)
#endif

/* The program's second argument, if it has one. */
extern unsigned variant_under_test;

/* The same sequence in every run. */
uint32_t next_random(void);
void fill_random(void *out, size_t bytes);

bool all_zero(const void *memory, size_t bytes);
bool same(const void *a, const void *b, size_t bytes);

/* Exactly `bytes` of zeroed memory, so that the sanitizer sees one too many. Freed after the test.
 */
void *allocate(size_t bytes);

#endif
