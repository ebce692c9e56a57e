/* On the host or a bare core: what a call leaves on the stack, for each of two secrets. All is
 * static, so that no register that the library saves can differ. */
#ifndef PAINTED_STACK_H
#define PAINTED_STACK_H

#include <stddef.h>
#include <stdint.h>

enum { DEPTH = 8192, PAINT = 0xC5 };

static uint8_t latest[DEPTH];
static uint8_t residues[2][DEPTH];
static volatile size_t secret_number;

/* Call it before and after, from the same frame. */
static __attribute__((noinline)) void copy_and_paint_stack(void) {
  uint8_t below[DEPTH];
  __asm__ volatile("" : "=m"(below)); /* it has a value: whatever was left there */
  for (size_t i = 0; i < DEPTH; i++) {
    volatile uint8_t *byte = below + i;
    latest[i] = *byte;
    *byte = PAINT;
  }
}

static __attribute__((noinline)) void keep_residue(void) {
  for (size_t i = 0; i < DEPTH; i++) residues[secret_number][i] = latest[i];
}

static __attribute__((noinline)) size_t differing_bytes(void) {
  size_t differing = 0;
  for (size_t i = 0; i < DEPTH; i++) differing += residues[0][i] != residues[1][i];
  return differing;
}

static __attribute__((noinline)) size_t depth_reached(void) {
  size_t untouched = 0;
  while (untouched < DEPTH && residues[0][untouched] == PAINT) untouched++;
  return DEPTH - untouched;
}

#endif
