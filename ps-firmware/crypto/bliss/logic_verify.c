/* BLISS verification in the logic. Nothing here is secret. */
#include <string.h>

#include "bliss/logic_plan.h"
#include "bliss/steps.h"
#include "common/try.h"

enum { Z1_PAGE = 0, Z2_PAGE = 4, PRODUCT_PAGE = 8, W_PAGE = 12, SPARE_PAGE = 16, SUMS_PAGE = 20 };

/* How the recover formula learns c. */
enum { CHALLENGE_MARK = 0x100 };

/* Each input is sent as soon as it is ready, so that the logic works while the next is prepared. */
static zqsig_status submit_product(zq_bliss_plan *plan, unsigned z1, const uint8_t *packed_a) {
  zq_job *job = &plan->job;
  zq_job_add(job, zq_load(zq_page(Z1_PAGE), z1, ZQ_BLOCK_WORDS));
  zq_job_add(job, zq_combine(ZQ_FORMULA_RESPOND, SPARE_PAGE, Z1_PAGE) |
                      ZQ_SET(COMBINE_BOUND, plan->params->infinity_bound));
  zq_job_submit(job, false);

  unsigned a = 0;
  if (!zq_bliss_put_public(plan, packed_a, &a)) return ZQSIG_BAD_KEY;
  zq_job_add(job, zq_load(zq_page(ZQ_BLISS_A_PAGE), a, ZQ_BLOCK_WORDS));
  zq_job_add_product512(job, PRODUCT_PAGE, Z1_PAGE, ZQ_BLISS_A_PAGE);
  zq_job_submit(job, false);
  return ZQSIG_OK;
}

static zqsig_status submit_recovery(zq_bliss_plan *plan, const int16_t *marked_z2) {
  zq_job *job = &plan->job;
  const unsigned sums = zq_page(SUMS_PAGE);
  ZQ_TRY(zq_bliss_add_digest(plan));
  zq_job_submit(job, false);

  const unsigned z2 = zq_job_input(job, marked_z2, ZQ_BLOCK_BYTES);
  zq_job_add(job, zq_load(zq_page(Z2_PAGE), z2, ZQ_BLOCK_WORDS));
  zq_job_add(job, zq_take_sums(sums));
  zq_job_add(job, zq_combine(ZQ_FORMULA_RECOVER, W_PAGE, PRODUCT_PAGE) |
                      ZQ_SET(COMBINE_B, Z2_PAGE) | zq_bliss_rounding(plan->params));
  zq_job_add(job, zq_take_sums(sums + ZQ_SUMS_WORDS));
  zq_job_add(job, zq_store(ZQ_OUTPUT, sums, 2 * ZQ_SUMS_WORDS));
  zq_job_add(job, zq_bliss_add_oracle(plan, W_PAGE));
  zq_job_add_finish(job, 0, 0);
  zq_job_submit(job, false);
  return ZQSIG_OK;
}

/* A status other than ZQSIG_OK means that the job could not be finished. */
static zqsig_status verify(zq_bliss_plan *plan, int16_t *z2, const uint8_t *signature,
                           size_t signature_bytes, const uint8_t *packed_a, zqsig_status *verdict) {
  const zq_bliss_params *params = plan->params;
  zq_job *job = &plan->job;
  unsigned z1_offset = 0;
  uint16_t claimed[ZQ_BLISS_MAX_KAPPA];
  int16_t *z1 = zq_job_reserve(job, ZQ_BLOCK_BYTES, &z1_offset);
  if (!zq_bliss_decode(params, z1, z2, claimed, signature, signature_bytes)) {
    if (!zq_bliss_unpack_public(z2, packed_a)) *verdict = ZQSIG_BAD_KEY;
    return ZQSIG_OK;
  }
  ZQ_TRY(submit_product(plan, z1_offset, packed_a));
  for (unsigned i = 0; i < params->kappa; i++) z2[claimed[i]] ^= CHALLENGE_MARK;
  ZQ_TRY(submit_recovery(plan, z2));
  const uint8_t *output = NULL;
  ZQ_TRY(zq_job_collect(job, 2 * sizeof(zq_sums), &output));

  const zq_sums *sums = (const void *)output;
  uint16_t indices[ZQ_BLISS_MAX_KAPPA];
  if (zq_bliss_sums_are_short(params, &sums[0], &sums[1]) &&
      zq_bliss_finish_oracle(plan, indices) &&
      memcmp(indices, claimed, params->kappa * sizeof *indices) == 0) {
    *verdict = ZQSIG_OK;
  }
  return ZQSIG_OK;
}

zqsig_status zq_bliss_logic_verify(zqsig_accel *accel, const zq_bliss_params *params,
                                   void *workspace, const uint8_t *signature,
                                   size_t signature_bytes, const zq_bliss_key *key,
                                   const zq_bliss_message *message) {
  zq_bliss_plan plan = {.params = params, .message = message};
  zqsig_status verdict = ZQSIG_INVALID_SIGNATURE;
  zqsig_status status = zq_job_begin512(&plan.job, accel);
  if (status == ZQSIG_OK) {
    status = verify(&plan, workspace, signature, signature_bytes, key->a, &verdict);
  }
  status = zq_job_end(&plan.job, status);
  return status == ZQSIG_OK ? verdict : status;
}
