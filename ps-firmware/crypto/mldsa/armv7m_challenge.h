/* Exact products with the challenge, as sums of shifted copies. Those of s1 and s2 are so small
 * that they are taken mod 2^8, four to a word, and need no transform of either factor.
 * Addresses depend on the challenge, and on nothing else. */
#ifndef ZQ_MLDSA_CHALLENGE_ARMV7M_H
#define ZQ_MLDSA_CHALLENGE_ARMV7M_H

#include <stddef.h>
#include <stdint.h>

#include "common/armv7m.h"

typedef struct {
  uint8_t count;      /* tau */
  uint8_t negatives;  /* so many of the first places hold -1, and the rest hold 1 */
  uint8_t places[60]; /* in any order */
} zq_sparse_challenge;

/* out = c s, where `packed` is one polynomial of s1 or s2 as the private key holds it. The scratch
 * space is left holding s. */
void zq_mldsa_times_secret(int32_t out[256], const zq_sparse_challenge *c, const uint8_t *packed,
                           unsigned eta, uint32_t scratch[320]);

/* out = c t, where t is the second half of `doubled`; the first half is scratch. |t| < 2^25. */
void zq_mldsa_times_wide(int32_t out[256], const zq_sparse_challenge *c, int32_t doubled[512]);

#endif
