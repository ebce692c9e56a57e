/* An ML-DSA key pair and signature for a test to work on, in the variant under test. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include "../support/harness.h"
#include "mldsa/params.h"
#include "zqsig/mldsa.h"

extern const zqsig_mldsa_set all_sets[3];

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
