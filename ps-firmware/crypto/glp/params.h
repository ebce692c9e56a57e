/* The numbers of GLP-I, and the layout of its signature. */
#ifndef ZQ_GLP_PARAMS_H
#define ZQ_GLP_PARAMS_H

enum {
  ZQ_GLP_N = 512,
  ZQ_GLP_P = 8383489,
  ZQ_GLP_HALF_P = (ZQ_GLP_P - 1) / 2,
  ZQ_GLP_WEIGHT = 32,                  /* of a challenge */
  ZQ_GLP_K = 16384,                    /* a mask lies in [-K, K] */
  ZQ_GLP_L = ZQ_GLP_K - ZQ_GLP_WEIGHT, /* a response lies in [-L, L] */
  ZQ_GLP_STEP = 2 * ZQ_GLP_L + 1,      /* from one high part to the next */
  ZQ_GLP_MAX_HIGH = 128,
  ZQ_GLP_MAX_EXCEPTIONS = 6,

  ZQ_GLP_STREAM_KEY_BYTES = 32,
  ZQ_GLP_PAIRS_BYTES = ZQ_GLP_N / 4, /* a polynomial of 2-bit values */

  ZQ_GLP_HASH_BYTES = 20,
  ZQ_GLP_Z1_OFFSET = ZQ_GLP_HASH_BYTES,
  ZQ_GLP_CODES_OFFSET = ZQ_GLP_Z1_OFFSET + 2 * ZQ_GLP_N,
  ZQ_GLP_EXCEPTIONS_OFFSET = ZQ_GLP_CODES_OFFSET + ZQ_GLP_PAIRS_BYTES
};

/* What a signature says of a coefficient of z2. */
enum { ZQ_GLP_CODE_ZERO, ZQ_GLP_CODE_UP, ZQ_GLP_CODE_DOWN, ZQ_GLP_CODE_EXCEPTION };

#endif
