/* A test is `TEST(name) { ... }`. The program runs the one that its first argument names. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mldsa/params.h"
#include "zqsig/mldsa.h"

void register_test(const char *name, void (*run)(void));
_Noreturn void fail(const char *file, int line, const char *condition);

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

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

extern const zqsig_mldsa_set all_sets[3];

/* What make_example chooses: the program's second argument, if it has one. */
extern zqsig_mldsa_variant variant_under_test;

/* The same sequence in every run. */
uint32_t next_random(void);
void fill_random(void *out, size_t bytes);

bool all_zero(const void *memory, size_t bytes);
bool same(const void *a, const void *b, size_t bytes);

/* Exactly `bytes` of zeroed memory, so that the sanitizer sees one too many. Freed after the test.
 */
void *allocate(size_t bytes);

/* A key pair and a signature, made in software. Every buffer starts `offset` bytes off alignment.
 */
typedef struct {
  const zq_mldsa_params *params;
  zqsig_mldsa mldsa;
  zqsig_mldsa_message message;
  uint8_t *seed, *random, *public_key, *private_key, *signature;
  uint32_t attempts;
} example;

example make_example(zqsig_mldsa_set set, size_t offset);

/* Gives the example the least workspace for a call, which must not be more than `promised`. */
void lend_exactly(example *e, zqsig_mldsa_call call, size_t promised);

/* The public calls, on the example's fields and into its buffers. */
zqsig_status keygen(example *e);
zqsig_status derive_public_key(example *e);
zqsig_status sign(example *e);
zqsig_status verify(example *e);

/* A copy with buffers of its own, to compare with later. */
example snapshot(const example *e);
bool same_outputs(const example *a, const example *b);

#endif
