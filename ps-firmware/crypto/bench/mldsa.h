/* The building blocks of ML-DSA, one at a time, for benchmarks. Both calls use the workspace of
 * signing with a prepared key, which nothing else may touch between them. No real secret is
 * involved. */
#ifndef ZQ_BENCH_MLDSA_H
#define ZQ_BENCH_MLDSA_H

#include <stdint.h>

#include "zqsig/mldsa.h"

typedef enum {
  ZQ_MLDSA_BENCH_NTT = 0,
  ZQ_MLDSA_BENCH_INVERSE_NTT = 1,
  ZQ_MLDSA_BENCH_POINTWISE = 2,
  ZQ_MLDSA_BENCH_MATRIX_ENTRY = 3, /* these three with their SHAKE */
  ZQ_MLDSA_BENCH_MASK = 4,
  ZQ_MLDSA_BENCH_CHALLENGE = 5,
  ZQ_MLDSA_BENCH_KECCAK = 6 /* one block of SHAKE256 */
} zq_mldsa_primitive;

/* Makes typical input from the seed, for one run. */
zqsig_status zq_mldsa_bench_prepare(const zqsig_mldsa *mldsa, zq_mldsa_primitive primitive,
                                    const uint8_t seed[ZQSIG_MLDSA_SEED_BYTES]);

zqsig_status zq_mldsa_bench_run(const zqsig_mldsa *mldsa, zq_mldsa_primitive primitive);

#endif
