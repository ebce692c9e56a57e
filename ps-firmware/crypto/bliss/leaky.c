#include "bliss/leaky.h"

#include "bliss/leaky_power_tables.h"

const zq_power_table *zq_power_table_of(unsigned level) {
  return &zq_power_tables[level];
}

const zqsig_bliss_sampler *zqsig_bliss_leaky_sampler(zqsig_bliss_sampler_id id) {
  switch (id) {
    case ZQSIG_BLISS_BERNOULLI:
      return &zq_bernoulli_sampler;
    case ZQSIG_BLISS_KNUTH_YAO:
      return &zq_knuth_yao_sampler;
    case ZQSIG_BLISS_CDT:
      return &zq_cdt_sampler;
    case ZQSIG_BLISS_ZIGGURAT_128:
    case ZQSIG_BLISS_ZIGGURAT_256:
    case ZQSIG_BLISS_ZIGGURAT_512:
      return &zq_ziggurat_samplers[id - ZQSIG_BLISS_ZIGGURAT_128];
    default:
      return NULL;
  }
}
