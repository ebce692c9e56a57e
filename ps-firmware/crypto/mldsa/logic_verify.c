/* ML-DSA.Verify_internal as one command list. Nothing here is secret. */
#include "mldsa/hints.h"
#include "mldsa/judge.h"
#include "mldsa/logic_plan.h"

enum {
  Z_SLOT = 0,
  Z_HAT_SLOT = 8,
  T1_SLOT = 16,
  W_SLOT = 24,
  HINT_SLOT = 32,
  C_SLOT = 40,

  CHALLENGE_PAGE = ZQ_PUBLIC_KEY_PAGES,
  HINTS_PAGE = CHALLENGE_PAGE + 1,
  RESULT_PAGE = HINTS_PAGE + 1,
  W1_PAGE = RESULT_PAGE + 1,
  Z_PAGE = W1_PAGE + ZQ_MLDSA_MAX_K, /* three for each column */

  MINUS_2_TO_D = ZQ_MLDSA_Q - (1 << ZQ_MLDSA_D)
};

typedef struct {
  const uint8_t *signature;
  const uint8_t *public_key; /* NULL if it is resident */
  const zq_mldsa_message *message;
  uint8_t hints[ZQ_MLDSA_MAX_K * ZQ_MLDSA_HINT_BITMAP_BYTES];
  bool valid;
} verify_arguments;

static void add_response(zq_mldsa_plan *plan, unsigned signature, unsigned column) {
  const zq_mldsa_params *params = plan->params;
  const unsigned words = zq_words((unsigned)params->z_bytes);
  const unsigned packed = zq_page(Z_PAGE + 3 * column);
  const unsigned z = Z_SLOT + column;
  zq_plan_add(
      plan, zq_load(packed, signature + zq_words(params->challenge_bytes) + column * words, words));
  zq_plan_add(plan, zq_unpack(z, plan->z_format, packed, words));
  zq_plan_add(plan, zq_transform(Z_HAT_SLOT + column, z));
  zq_plan_add(plan, zq_split(z, ZQ_SPLIT_CENTRE) | zq_below(params->gamma1 - params->beta));
}

/* w1 = UseHint(h, A * z - c * t1 * 2^d), into the hash. The factor is in c. */
static void add_row(zq_mldsa_plan *plan, unsigned t1, unsigned row) {
  const unsigned hint_words = zq_words(ZQ_MLDSA_HINT_BITMAP_BYTES);
  const unsigned w = W_SLOT + row;
  const unsigned w1 = zq_page(W1_PAGE + row);
  zq_plan_add(plan, zq_unpack(HINT_SLOT + row, ZQ_FORMAT_U1, zq_page(HINTS_PAGE) + row * hint_words,
                              hint_words));
  zq_plan_add(plan, zq_product(t1 + row, C_SLOT) | ZQ_NEW_SUM);
  zq_plan_row_product(plan, w, row, Z_HAT_SLOT, false);
  zq_plan_add(plan, zq_transform_back(w, w));
  zq_plan_add(plan, zq_split(w, plan->w_split) | zq_plus(HINT_SLOT + row, ZQ_ADDEND_WHOLE) |
                        zq_pack(ZQ_RESULT_USE_HINT, plan->w1_format, w1));
  zq_plan_add(plan,
              zq_shake_in(w1, (unsigned)plan->params->w1_bytes, false, row + 1 == plan->params->k));
}

static void add_commands(zq_mldsa_plan *plan, const verify_arguments *check) {
  const zq_mldsa_params *params = plan->params;
  zq_job *job = &plan->job;
  const bool expand = check->public_key != NULL;
  const unsigned hint_bytes = params->k * (unsigned)ZQ_MLDSA_HINT_BITMAP_BYTES;
  const unsigned key = expand ? zq_job_input(job, check->public_key, params->public_key_bytes) : 0;
  const unsigned signature = zq_job_input(job, check->signature, params->signature_hints_offset);
  const unsigned hints = zq_job_input(job, check->hints, hint_bytes);
  const unsigned message = zq_plan_put_message(plan, check->message);
  const unsigned rho = zq_page(ZQ_RHO_PAGE);
  const unsigned tr = zq_page(expand ? ZQ_TR_PAGE : ZQ_RESIDENT_TR_PAGE);
  if (!expand) plan->matrix = ZQ_RESIDENT_MATRIX_SLOT;

  if (expand) zq_plan_rho(plan, key);
  zq_plan_add(plan, zq_load(zq_page(CHALLENGE_PAGE), signature, zq_words(params->challenge_bytes)));
  zq_plan_challenge(plan, C_SLOT, zq_page(CHALLENGE_PAGE));
  if (expand) zq_plan_matrix_row(plan, rho, 0);
  zq_plan_add(plan, zq_multiple(C_SLOT, MINUS_2_TO_D) | ZQ_NEW_SUM | zq_sum_into(C_SLOT));
  for (unsigned column = 0; column < params->l; column++) {
    add_response(plan, signature, column);
    if (column == 0) zq_plan_add(plan, zq_transform(C_SLOT, C_SLOT));
  }
  zq_job_add_report(job);
  for (unsigned row = 0; expand && row < params->k; row++) {
    if (row > 0) zq_plan_matrix_row(plan, rho, row);
    zq_plan_public_row(plan, T1_SLOT + row, key, row, check->message->mu == NULL ? tr : 0);
  }
  zq_plan_mu(plan, check->message, message, tr);
  zq_plan_add(plan, zq_shake_in(zq_page(ZQ_MU_PAGE), ZQSIG_MLDSA_MU_BYTES, true, false));
  zq_plan_add(plan, zq_load(zq_page(HINTS_PAGE), hints, zq_words(hint_bytes)));
  for (unsigned row = 0; row < params->k; row++) {
    add_row(plan, expand ? T1_SLOT : ZQ_RESIDENT_VECTOR_SLOT, row);
  }
  zq_plan_add(plan, zq_shake_out(zq_page(RESULT_PAGE), params->challenge_bytes));
  zq_plan_add(plan, zq_store(ZQ_OUTPUT, zq_page(RESULT_PAGE), zq_words(params->challenge_bytes)));
  zq_job_add_finish(job, 0, 0);
}

static zqsig_status verify(zq_mldsa_plan *plan, void *arguments) {
  verify_arguments *check = arguments;
  const size_t challenge_bytes = plan->params->challenge_bytes;
  add_commands(plan, check);
  zq_job_submit(&plan->job, false);

  uint32_t norms = 0;
  const uint8_t *challenge = NULL;
  zqsig_status status = zq_job_wait(&plan->job, ZQ_EVENT_KIND_REPORT, &norms);
  if (status == ZQSIG_OK) status = zq_job_collect(&plan->job, challenge_bytes, &challenge);
  check->valid = status == ZQSIG_OK && ZQ_GET(EVENT_REJECTED, norms) == 0 &&
                 zq_mldsa_judge_challenge(challenge, check->signature, challenge_bytes) == ZQSIG_OK;
  return status;
}

zqsig_status zq_mldsa_logic_verify(zqsig_accel *accel, const zq_mldsa_params *params,
                                   const uint8_t *signature, const uint8_t *public_key,
                                   const zq_mldsa_message *message, uint64_t *residency) {
  verify_arguments check = {
      .signature = signature,
      .public_key = residency == NULL ? public_key : NULL,
      .message = message,
  };
  if (!zq_mldsa_decode_hints(params, check.hints, signature + params->signature_hints_offset)) {
    return ZQSIG_INVALID_SIGNATURE;
  }
  zqsig_status status = ZQSIG_OK;
  if (residency != NULL) {
    status = zq_mldsa_logic_prepare(accel, params, public_key, false, residency);
  }
  if (status == ZQSIG_OK) status = zq_mldsa_run_job(accel, params, verify, &check);
  return status == ZQSIG_OK && !check.valid ? ZQSIG_INVALID_SIGNATURE : status;
}
