/* The building blocks of BLISS, one at a time, for benchmarks. Both calls use the whole workspace,
 * which nothing else may touch between them. No real secret is involved. */
#ifndef ZQ_BENCH_BLISS_H
#define ZQ_BENCH_BLISS_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/bliss.h"

typedef enum {
  ZQ_BLISS_BENCH_GAUSS_1024 = 0, /* one attempt's mask, its SHAKE256 included */
  ZQ_BLISS_BENCH_NTT = 1,
  ZQ_BLISS_BENCH_INVERSE_NTT = 2,
  ZQ_BLISS_BENCH_INVERSION = 3,      /* of a transform */
  ZQ_BLISS_BENCH_SPARSE_PRODUCT = 4, /* both polynomials; the greedy product for BLISS-B */
  ZQ_BLISS_BENCH_N_KAPPA = 5,        /* from the transforms of the key */
  ZQ_BLISS_BENCH_HUFFMAN_ENCODE = 6,
  ZQ_BLISS_BENCH_HUFFMAN_DECODE = 7,
  ZQ_BLISS_BENCH_KECCAK = 8 /* one block of SHAKE256 */
} zq_bliss_primitive;

/* Makes typical input from the seed, for one run. */
zqsig_status zq_bliss_bench_prepare(const zqsig_bliss *bliss, zq_bliss_primitive primitive,
                                    const uint8_t seed[ZQSIG_BLISS_SEED_BYTES]);

/* The 1,024 samples are left at the start of the workspace, as int16_t, and `random_bits` gets the
 * bits that they used. For another primitive it gets 0. */
zqsig_status zq_bliss_bench_run(const zqsig_bliss *bliss, zq_bliss_primitive primitive,
                                uint32_t *random_bits);

/* What the sampler stores for this set. 0 if the set is unknown. */
size_t zq_bliss_bench_table_bytes(const zqsig_bliss *bliss);

#endif
