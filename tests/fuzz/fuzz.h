/* What the targets share: checks, a cursor over the fuzzer's input, and specimens to edit. */
#ifndef FUZZ_H
#define FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../support/check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What that returns. libFuzzer never keeps a useless input. */
enum { TRIED = 0, USELESS = -1 };

typedef struct {
  const uint8_t *data;
  size_t size;
} bytes;

/* These consume the front of `input`. Past its end, numbers are zero and strings are cut short. */
bytes take_bytes(bytes *input, size_t count);
uint32_t take_number(bytes *input, size_t width);

bool same(bytes a, bytes b);
bool all_zero(const void *memory, size_t size);

/* Exactly that much memory, so that the sanitizer sees one byte too many. It is not zero, and lasts
 * until free_all. */
void *allocate(size_t size);
bytes copy_of(bytes original);
void free_all(void);

/* Sound data, made by specimens.py. Each target has its own use for the parts. */
enum { MAX_PARTS = 6 };
typedef struct {
  bytes parts[MAX_PARTS];
} specimen;

/* NULL past the last. */
const specimen *specimen_at(size_t number);

/* A copy, with all of `edits` applied to its first `parts` parts. An edit is a byte for the part
 * and the kind, two for the place, one for the count, and the data that the kind needs. */
specimen edited(const specimen *original, size_t parts, bytes edits);

#endif
