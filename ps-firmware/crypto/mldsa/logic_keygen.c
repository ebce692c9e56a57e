/* ML-DSA.KeyGen_internal as one command list. */
#include <string.h>

#include "mldsa/logic_plan.h"

enum {
  INPUT_PAGE = 0,
  SEEDS_PAGE = 1, /* rho, rho' and K: a copy for each sampler, and one for the keys */
  KEY_SEEDS_PAGE = 3,
  S_PAGE = 4,  /* two, used in turn */
  T0_PAGE = 6, /* two pairs */
  SECRET_PAGES = 10,
  T1_PAGE = SECRET_PAGES, /* a pair for each row */

  RHO_PRIME = ZQ_MLDSA_RHO_BYTES / ZQ_WORD_BYTES,
  KEY = RHO_PRIME + ZQ_MLDSA_SECRET_SEED_BYTES / ZQ_WORD_BYTES,
  SEEDS_BYTES = KEY * ZQ_WORD_BYTES + ZQ_MLDSA_K_BYTES
};

typedef struct {
  uint8_t *public_key;
  uint8_t *private_key;
  const uint8_t *seed;
} keygen_arguments;

/* The output window holds the private key, and then t1. */
static void add_store(zq_mldsa_plan *plan, size_t at, unsigned address, size_t bytes) {
  zq_plan_add(plan,
              zq_store(ZQ_OUTPUT + zq_words((unsigned)at), address, zq_words((unsigned)bytes)));
}

static void add_seeds(zq_mldsa_plan *plan, const uint8_t *seed) {
  enum { INPUT_BYTES = ZQSIG_MLDSA_SEED_BYTES + 2 };
  unsigned offset = 0;
  uint8_t *input = zq_job_reserve(&plan->job, INPUT_BYTES, &offset);
  memcpy(input, seed, ZQSIG_MLDSA_SEED_BYTES);
  input[ZQSIG_MLDSA_SEED_BYTES] = plan->params->k;
  input[ZQSIG_MLDSA_SEED_BYTES + 1] = plan->params->l;
  zq_job_keep_secret(&plan->job);

  zq_plan_add(plan, zq_load(zq_page(INPUT_PAGE), offset, zq_words(INPUT_BYTES)));
  zq_plan_add(plan, zq_shake_in(zq_page(INPUT_PAGE), INPUT_BYTES, true, true));
  for (unsigned sampler = plan->job.accel->samplers; sampler-- > 0;) {
    zq_plan_add(plan, zq_shake_out(zq_page(SEEDS_PAGE + sampler), KEY * ZQ_WORD_BYTES));
  }
  zq_plan_add(plan, zq_shake_out(zq_page(KEY_SEEDS_PAGE), SEEDS_BYTES));
}

/* s1 and s2 lie one after the other in the slots, among the nonces and in the key. */
static void add_secret(zq_mldsa_plan *plan, unsigned index) {
  const size_t bytes = plan->params->s_bytes;
  const unsigned packed = zq_page(S_PAGE + index % 2);
  zq_plan_secret(plan, index, zq_page(SEEDS_PAGE) + RHO_PRIME, index);
  zq_plan_add(plan,
              zq_split(index, ZQ_SPLIT_CENTRE) | zq_pack(ZQ_RESULT_SUM, plan->s_format, packed));
  zq_plan_add(plan, zq_transform(index, index));
  add_store(plan, ZQ_MLDSA_PRIVATE_S1_OFFSET + index * bytes, packed, bytes);
}

/* t takes the place of s2. */
static void add_row(zq_mldsa_plan *plan, unsigned row) {
  const zq_mldsa_params *params = plan->params;
  const unsigned t = params->l + row;
  const unsigned t1 = zq_page(T1_PAGE + 2 * row);
  const unsigned t0 = zq_page(T0_PAGE + 2 * (row % 2));
  zq_plan_matrix_row(plan, zq_page(SEEDS_PAGE), row);
  zq_plan_add(plan, zq_multiple(t, 1) | ZQ_NEW_SUM);
  zq_plan_row_product(plan, t, row, 0, false);
  zq_plan_add(plan, zq_transform_back(t, t));
  zq_plan_add(plan, zq_split(t, ZQ_SPLIT_POWER2) | zq_pack(ZQ_RESULT_HIGH, ZQ_FORMAT_U10, t1));
  zq_plan_add(plan, zq_split(t, ZQ_SPLIT_POWER2) | zq_pack(ZQ_RESULT_SUM, ZQ_FORMAT_S13, t0));
  zq_plan_add(plan, zq_shake_in(t1, ZQ_MLDSA_T1_BYTES, false, row + 1 == params->k));
  add_store(plan, params->private_key_bytes + (size_t)row * ZQ_MLDSA_T1_BYTES, t1,
            ZQ_MLDSA_T1_BYTES);
  add_store(plan, params->private_t0_offset + (size_t)row * ZQ_MLDSA_T0_BYTES, t0,
            ZQ_MLDSA_T0_BYTES);
}

static zqsig_status generate(zq_mldsa_plan *plan, void *arguments) {
  const keygen_arguments *keys = arguments;
  const zq_mldsa_params *params = plan->params;
  const unsigned secrets = (unsigned)params->l + params->k;
  const unsigned seeds = zq_page(KEY_SEEDS_PAGE);
  const size_t t1_bytes = params->public_key_bytes - ZQ_MLDSA_RHO_BYTES;

  add_seeds(plan, keys->seed);
  for (unsigned index = 0; index < secrets; index++) add_secret(plan, index);
  zq_plan_add(plan, zq_shake_in(seeds, ZQ_MLDSA_RHO_BYTES, true, false));
  add_store(plan, 0, seeds, ZQ_MLDSA_RHO_BYTES);
  add_store(plan, ZQ_MLDSA_PRIVATE_K_OFFSET, seeds + KEY, ZQ_MLDSA_K_BYTES);
  for (unsigned row = 0; row < params->k; row++) add_row(plan, row);
  zq_plan_add(plan, zq_shake_out(zq_page(ZQ_TR_PAGE), ZQ_MLDSA_TR_BYTES));
  add_store(plan, ZQ_MLDSA_PRIVATE_TR_OFFSET, zq_page(ZQ_TR_PAGE), ZQ_MLDSA_TR_BYTES);
  zq_job_add_finish(&plan->job, secrets, SECRET_PAGES);
  plan->job.secret_output_bytes = params->private_key_bytes;
  zq_job_submit(&plan->job, false);

  const uint8_t *output = NULL;
  const zqsig_status status =
      zq_job_collect(&plan->job, params->private_key_bytes + t1_bytes, &output);
  if (status == ZQSIG_OK) {
    memcpy(keys->private_key, output, params->private_key_bytes);
    memcpy(keys->public_key, output, ZQ_MLDSA_RHO_BYTES);
    memcpy(keys->public_key + ZQ_MLDSA_PUBLIC_T1_OFFSET, output + params->private_key_bytes,
           t1_bytes);
  }
  return status;
}

zqsig_status zq_mldsa_logic_keygen(zqsig_accel *accel, const zq_mldsa_params *params,
                                   uint8_t *public_key, uint8_t *private_key, const uint8_t *seed) {
  keygen_arguments arguments = {public_key, private_key, seed};
  return zq_mldsa_run_job(accel, params, generate, &arguments);
}
