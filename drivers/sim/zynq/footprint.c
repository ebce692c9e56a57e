/* The memory that a caller lends to ML-DSA of the set ZQ_SET. To find an operation's footprint,
 * the benchmark links its functions with those of these that it needs, and drops the rest. */
#include "zqsig/driver.h"
#include "zqsig/mldsa.h"

#ifndef ZQ_SET
#define ZQ_SET ZQSIG_MLDSA_44
#endif

uint8_t zq_lent_workspace[ZQSIG_MLDSA_WORKSPACE_BYTES(ZQ_SET)];
uint8_t zq_lent_verify_workspace[ZQSIG_MLDSA_VERIFY_WORKSPACE_BYTES(ZQ_SET)];
uint8_t zq_lent_dma_memory[ZQSIG_DMA_BYTES];
zqsig_driver zq_lent_driver;
zqsig_hash zq_lent_hash;
zqsig_mldsa_mu zq_lent_mu;
