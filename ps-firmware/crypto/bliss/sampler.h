/* A Gaussian sampler that takes the place of the constant-time one. */
#ifndef ZQ_BLISS_SAMPLER_H
#define ZQ_BLISS_SAMPLER_H

#include <stddef.h>
#include <stdint.h>
#include "bliss/random_bits.h"
#include "zqsig/bliss.h"

struct zqsig_bliss_sampler {
  zqsig_bliss_sampler_id id;
  int32_t (*sample)(unsigned level, zq_random_bits *bits);
  size_t (*table_bytes)(unsigned level);
};

#endif
