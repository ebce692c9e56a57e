/* Let t[j] = <S, x^j S>. Row i of the Gram matrix holds t[0..i] and t[1..511 - i], as does row
 * 511 - i. N_kappa adds the kappa largest entries of each row, and then the kappa largest sums.
 *
 * Sorting every row in constant time would be slow. So the 256 rows are the leaves of a binary
 * tree, in which each node keeps the largest of the entries that all its rows share. */
#include "bliss/n_kappa.h"

#include <string.h>

#include "bliss/ring.h"
#include "common/secret.h"
#include "common/try.h"

enum { DEPTH = ZQ_BLISS_N_KAPPA_DEPTH, ROWS = 1 << DEPTH, BELOW_ALL = -(1 << 24) };

static void clear(int32_t *largest, size_t kappa) {
  for (size_t i = 0; i < kappa; i++) {
    largest[i] = BELOW_ALL;
  }
}

/* Keeps the kappa largest values seen, in falling order. */
static void offer(int32_t *largest, size_t kappa, int32_t value) {
  for (size_t i = 0; i < kappa; i++) {
    const int32_t difference = largest[i] - value;
    const int32_t swap = difference & zq_negative_mask(difference);
    largest[i] -= swap;
    value += swap;
  }
}

static void offer_all(int32_t *largest, size_t kappa, const int16_t *values, size_t count) {
  for (size_t j = 0; j < count; j++) {
    offer(largest, kappa, values[j]);
  }
}

static int32_t total(const int32_t *values, size_t count) {
  int32_t sum = 0;
  for (size_t i = 0; i < count; i++) {
    sum += values[i];
  }
  return sum;
}

zqsig_status zq_bliss_n_kappa(const zq_bliss_job *job, int32_t *n_kappa, const int16_t *transforms,
                              zq_bliss_n_kappa_scratch *scratch) {
  const size_t kappa = job->params->kappa;
  int16_t *const t = scratch->gram;
  zq_bliss_correlate(t, transforms);
  ZQ_TRY(zq_bliss_inverse_ntt(job, t));
  for (size_t j = 0; j < ZQ_BLISS_N; j++) {
    t[j] = (int16_t)(t[j] - (zq_negative_mask(ZQ_BLISS_Q / 2 - t[j]) & ZQ_BLISS_Q));
  }

  clear(scratch->rows, kappa);
  clear(scratch->entries[0], kappa);
  offer_all(scratch->entries[0], kappa, t, ROWS + 1);
  for (size_t row = 0; row < ROWS; row++) {
    for (size_t depth = 1; depth <= DEPTH; depth++) {
      const size_t size = (size_t)ROWS >> depth;
      if ((row & (size - 1)) == 0) { /* a node of `size` rows begins here */
        const size_t first = (row & size) != 0 ? row + 1 - size : ZQ_BLISS_N + 1 - row - 2 * size;
        memcpy(scratch->entries[depth], scratch->entries[depth - 1], kappa * sizeof(int32_t));
        offer_all(scratch->entries[depth], kappa, t + first, size);
      }
    }
    const int32_t sum = total(scratch->entries[DEPTH], kappa);
    offer(scratch->rows, kappa, sum);
    offer(scratch->rows, kappa, sum);
  }
  *n_kappa = total(scratch->rows, kappa);
  return ZQSIG_OK;
}
