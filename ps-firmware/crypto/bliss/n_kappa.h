/* N_kappa(S), which bounds ||S c||^2 over all challenges. */
#ifndef ZQ_BLISS_N_KAPPA_H
#define ZQ_BLISS_N_KAPPA_H

#include <stdint.h>

#include "bliss/job.h"

enum { ZQ_BLISS_N_KAPPA_DEPTH = 8 }; /* log2 of the rows that differ */

typedef struct {
  int16_t gram[ZQ_BLISS_N];
  int32_t entries[ZQ_BLISS_N_KAPPA_DEPTH + 1][ZQ_BLISS_MAX_KAPPA];
  int32_t rows[ZQ_BLISS_MAX_KAPPA];
} zq_bliss_n_kappa_scratch;

/* In constant time, from the transforms of s1 and s2, one after the other. ||S||^2 < q / 2. */
zqsig_status zq_bliss_n_kappa(const zq_bliss_job *job, int32_t *n_kappa, const int16_t *transforms,
                              zq_bliss_n_kappa_scratch *scratch);

#endif
