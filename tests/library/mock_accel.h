/* An accelerator in software, linked in place of the driver, that can be made to misbehave.
 * Its ring arithmetic follows FIPS 204 to the letter, and shares nothing with the library's. */
#ifndef MOCK_ACCEL_H
#define MOCK_ACCEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "accel/offload.h"
#include "mldsa/logic.h"

struct zqsig_accel {
  unsigned offload;

  size_t fail_at;          /* the call that times out, counted from 1 */
  bool stuck_keccak;       /* at all ones, which every sampler discards */
  bool dead_keccak;        /* reports success, and leaves zeros */
  int32_t stuck_product;   /* unless 0, every coefficient of every inverse transform */
  const uint8_t *script;   /* unless NULL, the blocks that squeezing gives */
  void (*meanwhile)(void); /* unless NULL, runs during each call */

  size_t calls, ring_calls, permutations, longest_run;
  size_t mask_count; /* runs of five SHAKE256 blocks */
  uint64_t first_mask_word;

  /* What the last whole operation was given. */
  bool given_mu;
  size_t given_bytes;
  uint64_t given_residency;
  size_t resident_keys;
};

/* How many permutations the library has run on the CPU. */
extern size_t software_permutations;

#endif
