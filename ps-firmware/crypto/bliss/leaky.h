/* The published Gaussian samplers. NONE IS CONSTANT-TIME: each leaks its samples, and with them the
 * key, through branches and addresses. Each ends on a stream of zeros, as follows an error. */
#ifndef ZQ_BLISS_LEAKY_H
#define ZQ_BLISS_LEAKY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bliss/sampler.h"
#include "zqsig/bliss.h"

extern const zqsig_bliss_sampler zq_bernoulli_sampler;
extern const zqsig_bliss_sampler zq_knuth_yao_sampler;
extern const zqsig_bliss_sampler zq_cdt_sampler;
extern const zqsig_bliss_sampler zq_ziggurat_samplers[3];

static inline int32_t zq_with_random_sign(int32_t magnitude, zq_random_bits *bits) {
  return zq_random_field(bits, 1) != 0 ? -magnitude : magnitude;
}

/* ---- Their tables. A 128-bit number is four limbs, the highest first. ---- */

enum { ZQ_LIMBS = 4, ZQ_POWER_ROWS = 24, ZQ_KNUTH_YAO_COLUMNS = 128, ZQ_CDT_BYTES = 17 };

typedef struct {
  const uint32_t *powers; /* 2^128 exp(-2^i / 2 sigma^2), for i < ZQ_POWER_ROWS */
  uint16_t k;             /* sigma = k / sqrt(2 ln 2) */
  uint8_t bernoulli_rows; /* those that the Bernoulli sampler needs */
} zq_power_table;

const zq_power_table *zq_power_table_of(unsigned level);

/* Row i of the matrix is Pr(|x| = i), and column 0 is worth a half. */
typedef struct {
  const uint8_t *bits;    /* column by column, row 0 lowest, without the zero bytes at the end */
  const uint16_t *starts; /* of each column in `bits`, and then their end */
  const uint8_t *totals;  /* each column's ones */
  uint8_t multiplier;
} zq_knuth_yao_table;

/* Group z holds the entries R[i] = Pr(|x| >= i) that begin with z zero bytes. */
typedef struct {
  uint16_t first;  /* its least i */
  uint16_t offset; /* of that entry in `bytes` */
  uint16_t width;  /* the bytes that follow the zeros; all later ones are zero too */
} zq_cdt_group;

typedef struct {
  const uint8_t *bytes;
  const uint8_t *guide;       /* by the first byte of r: the least magnitude that can follow */
  const zq_cdt_group *groups; /* ZQ_CDT_BYTES, and one that marks the end */
  uint8_t multiplier;
} zq_cdt_table;

/* Rectangle i, from 1 at the top, spans x = 0 to widths[i], and heights[i] up to heights[i - 1]. */
typedef struct {
  const uint16_t *widths;
  const uint32_t *heights; /* in units of 2^-127 */
  uint8_t index_bits;      /* log2 of the rectangles */
} zq_ziggurat_table;

#endif
