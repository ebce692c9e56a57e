/* ML-DSA.KeyGen_internal in the logic. The keys are copied out piece by piece, while it works on
 * the next. */
#include <string.h>

#include "common/try.h"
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
static zq_command store(size_t at, unsigned address, size_t bytes) {
  return zq_store(ZQ_OUTPUT + zq_words((unsigned)at), address, zq_words((unsigned)bytes));
}

static size_t t0_offset(const zq_mldsa_params *params, unsigned row) {
  return params->private_t0_offset + (size_t)row * ZQ_MLDSA_T0_BYTES;
}

static size_t t1_offset(const zq_mldsa_params *params, unsigned row) {
  return params->private_key_bytes + (size_t)row * ZQ_MLDSA_T1_BYTES;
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

/* s1 and s2 lie one after the other in the slots, among the nonces and in the key. Notifies. */
static void add_secrets(zq_mldsa_plan *plan, unsigned count) {
  const size_t bytes = plan->params->s_bytes;
  for (unsigned index = 0; index < count; index++) {
    const unsigned packed = zq_page(S_PAGE + index % 2);
    const zq_command stored = store(ZQ_MLDSA_PRIVATE_S1_OFFSET + index * bytes, packed, bytes);
    zq_plan_secret(plan, index, zq_page(SEEDS_PAGE) + RHO_PRIME, index);
    zq_plan_add(plan,
                zq_split(index, ZQ_SPLIT_CENTRE) | zq_pack(ZQ_RESULT_SUM, plan->s_format, packed));
    zq_plan_add(plan, zq_transform(index, index));
    if (index + 1 < count) {
      zq_plan_add(plan, stored);
    } else {
      zq_job_add_notifying(&plan->job, stored);
    }
  }
}

/* t takes the place of s2. Notifies. */
static void add_row(zq_mldsa_plan *plan, unsigned row) {
  const zq_mldsa_params *params = plan->params;
  const unsigned t = params->l + row;
  const unsigned t1 = zq_page(T1_PAGE + 2 * row);
  const unsigned t0 = zq_page(T0_PAGE + 2 * (row % 2));
  zq_plan_draw_rows(plan, row + 2);
  zq_plan_add(plan, zq_multiple(t, 1) | ZQ_NEW_SUM);
  zq_plan_row_product(plan, t, row, 0, false);
  zq_plan_add(plan, zq_transform_back(t, t));
  zq_plan_add(plan, zq_split(t, ZQ_SPLIT_POWER2) | zq_pack(ZQ_RESULT_HIGH, ZQ_FORMAT_U10, t1));
  zq_plan_add(plan, zq_split(t, ZQ_SPLIT_POWER2) | zq_pack(ZQ_RESULT_SUM, ZQ_FORMAT_S13, t0));
  zq_plan_add(plan, store(t1_offset(params, row), t1, ZQ_MLDSA_T1_BYTES));
  zq_job_add_notifying(&plan->job, store(t0_offset(params, row), t0, ZQ_MLDSA_T0_BYTES));
}

static void add_key_hash(zq_mldsa_plan *plan) {
  const unsigned k = plan->params->k;
  zq_plan_add(plan, zq_shake_in(zq_page(KEY_SEEDS_PAGE), ZQ_MLDSA_RHO_BYTES, true, false));
  for (unsigned row = 0; row < k; row++) {
    zq_plan_add(plan,
                zq_shake_in(zq_page(T1_PAGE + 2 * row), ZQ_MLDSA_T1_BYTES, false, row + 1 == k));
  }
  zq_plan_add(plan, zq_shake_out(zq_page(ZQ_TR_PAGE), ZQ_MLDSA_TR_BYTES));
  zq_plan_add(plan, store(ZQ_MLDSA_PRIVATE_TR_OFFSET, zq_page(ZQ_TR_PAGE), ZQ_MLDSA_TR_BYTES));
}

static zqsig_status take_keys(zq_job *job, const zq_mldsa_params *params,
                              const keygen_arguments *keys) {
  enum { HEAD_BYTES = ZQ_MLDSA_PRIVATE_S1_OFFSET };
  ZQ_TRY(zq_job_take_notice(job));
  zq_job_move_secret(job, keys->private_key + HEAD_BYTES, HEAD_BYTES,
                     params->private_t0_offset - HEAD_BYTES);
  for (unsigned row = 0; row < params->k; row++) {
    const size_t t0 = t0_offset(params, row);
    ZQ_TRY(zq_job_take_notice(job));
    zq_job_move_secret(job, keys->private_key + t0, t0, ZQ_MLDSA_T0_BYTES);
    memcpy(keys->public_key + ZQ_MLDSA_PUBLIC_T1_OFFSET + (size_t)row * ZQ_MLDSA_T1_BYTES,
           zq_job_output(job, t1_offset(params, row), ZQ_MLDSA_T1_BYTES), ZQ_MLDSA_T1_BYTES);
  }
  const uint8_t *head = NULL;
  job->secret_output_bytes = HEAD_BYTES;
  ZQ_TRY(zq_job_collect(job, HEAD_BYTES, &head));
  memcpy(keys->private_key, head, HEAD_BYTES);
  memcpy(keys->public_key, head, ZQ_MLDSA_RHO_BYTES);
  return ZQSIG_OK;
}

static zqsig_status generate(zq_mldsa_plan *plan, void *arguments) {
  const keygen_arguments *keys = arguments;
  const zq_mldsa_params *params = plan->params;
  const unsigned secrets = (unsigned)params->l + params->k;
  const unsigned seeds = zq_page(KEY_SEEDS_PAGE);
  plan->rho = zq_page(SEEDS_PAGE);

  /* The samplers set the pace, and have enough to do while the rest is written. */
  add_seeds(plan, keys->seed);
  add_secrets(plan, secrets);
  zq_plan_draw_rows(plan, 1);
  zq_job_submit(&plan->job, false);

  zq_plan_add(plan, store(0, seeds, ZQ_MLDSA_RHO_BYTES));
  zq_plan_add(plan, store(ZQ_MLDSA_PRIVATE_K_OFFSET, seeds + KEY, ZQ_MLDSA_K_BYTES));
  for (unsigned row = 0; row < params->k; row++) add_row(plan, row);
  add_key_hash(plan);
  zq_job_add_finish(&plan->job, secrets, SECRET_PAGES);
  zq_job_submit(&plan->job, false);
  return take_keys(&plan->job, params, keys);
}

zqsig_status zq_mldsa_logic_keygen(zqsig_accel *accel, const zq_mldsa_params *params,
                                   uint8_t *public_key, uint8_t *private_key, const uint8_t *seed) {
  keygen_arguments arguments = {public_key, private_key, seed};
  return zq_mldsa_run_job(accel, params, (unsigned)params->l + params->k, false, generate,
                          &arguments);
}
