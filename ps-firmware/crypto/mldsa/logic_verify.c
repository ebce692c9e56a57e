/* ML-DSA.Verify_internal in the logic. Nothing here is secret. */
#include "common/try.h"
#include "mldsa/hints.h"
#include "mldsa/judge.h"
#include "mldsa/logic_plan.h"

enum {
  CHALLENGE_PAGE = ZQ_PUBLIC_KEY_PAGES,
  HINTS_PAGE = CHALLENGE_PAGE + 1,
  RESULT_PAGE = HINTS_PAGE + 1,
  W1_PAGE = RESULT_PAGE + 1,
  Z_PAGE = W1_PAGE + ZQ_MLDSA_MAX_K, /* three for each column under way */
  Z_COLUMNS = 4,

  MINUS_2_TO_D = ZQ_MLDSA_Q - (1 << ZQ_MLDSA_D)
};

_Static_assert(Z_PAGE + 3 * Z_COLUMNS <= ZQ_WORK_PAGES, "the work has these pages");

/* The first slot of each. Row by row, the hints take the place of z. */
typedef struct {
  unsigned c;
  unsigned z;
  unsigned z_hat;
  unsigned w;
  unsigned t1;
} layout;

typedef struct {
  const uint8_t *signature;
  const uint8_t *public_key; /* NULL if it is resident */
  const zq_mldsa_message *message;
  uint8_t hints[ZQ_MLDSA_MAX_K * ZQ_MLDSA_HINT_BITMAP_BYTES];
  layout at;
  bool valid;
} verify_arguments;

static void add_response(zq_mldsa_plan *plan, const layout *at, unsigned signature,
                         unsigned column) {
  const zq_mldsa_params *params = plan->params;
  const unsigned words = zq_words((unsigned)params->z_bytes);
  const unsigned packed = zq_page(Z_PAGE + 3 * (column % Z_COLUMNS));
  const unsigned z = at->z + column;
  zq_plan_add(
      plan, zq_load(packed, signature + zq_words(params->challenge_bytes) + column * words, words));
  zq_plan_add(plan, zq_unpack(z, plan->z_format, packed, words));
  zq_plan_add(plan, zq_transform(at->z_hat + column, z));
  zq_plan_add(plan, zq_split(z, ZQ_SPLIT_CENTRE) | zq_below(params->gamma1 - params->beta));
}

/* w1 = UseHint(h, A * z - c * t1 * 2^d). The factor is in c. */
static void add_row(zq_mldsa_plan *plan, const layout *at, unsigned row) {
  const unsigned hint_words = zq_words(ZQ_MLDSA_HINT_BITMAP_BYTES);
  const unsigned w = at->w + row;
  const unsigned hint = at->z + row;
  zq_plan_add(plan,
              zq_unpack(hint, ZQ_FORMAT_U1, zq_page(HINTS_PAGE) + row * hint_words, hint_words));
  zq_plan_add(plan, zq_product(at->t1 + row, at->c) | ZQ_NEW_SUM);
  zq_plan_row_product(plan, w, row, at->z_hat, false);
  zq_plan_add(plan, zq_transform_back(w, w));
  zq_plan_add(plan, zq_split(w, plan->w_split) | zq_plus(hint, ZQ_ADDEND_WHOLE) |
                        zq_pack(ZQ_RESULT_USE_HINT, plan->w1_format, zq_page(W1_PAGE + row)));
}

/* All that comes from the input: c, z, the key, the hints and mu. */
static zqsig_status submit_operands(zq_mldsa_plan *plan, const verify_arguments *check) {
  const zq_mldsa_params *params = plan->params;
  const layout *at = &check->at;
  zq_job *job = &plan->job;
  const bool expand = check->public_key != NULL;
  const unsigned hint_bytes = params->k * (unsigned)ZQ_MLDSA_HINT_BITMAP_BYTES;
  const unsigned key = expand ? zq_job_input(job, check->public_key, params->public_key_bytes) : 0;
  const unsigned signature = zq_job_input(job, check->signature, params->signature_hints_offset);
  const unsigned hints = zq_job_input(job, check->hints, hint_bytes);
  zq_feed message = zq_plan_put_message(plan, check->message);
  const unsigned tr = expand ? zq_page(ZQ_TR_PAGE) : zq_resident_tr(job->accel);

  if (expand) zq_plan_rho(plan, key);
  zq_plan_add(plan, zq_load(zq_page(CHALLENGE_PAGE), signature, zq_words(params->challenge_bytes)));
  zq_plan_challenge(plan, at->c, zq_page(CHALLENGE_PAGE));
  zq_plan_draw_rows(plan, 1);
  zq_plan_add(plan, zq_multiple(at->c, MINUS_2_TO_D) | ZQ_NEW_SUM | zq_sum_into(at->c));
  for (unsigned column = 0; column < params->l; column++) {
    add_response(plan, at, signature, column);
    if (column == 0) zq_plan_add(plan, zq_transform(at->c, at->c));
  }
  zq_plan_draw_rows(plan, params->k);
  for (unsigned row = 0; expand && row < params->k; row++) {
    zq_plan_public_row(plan, at->t1 + row, key, row, check->message->mu == NULL ? tr : 0);
  }
  zq_plan_add(plan, zq_load(zq_page(HINTS_PAGE), hints, zq_words(hint_bytes)));
  ZQ_TRY(zq_plan_mu(plan, check->message, &message, tr));
  zq_job_submit(job, false);
  return ZQSIG_OK;
}

/* The report on z, and the challenge. */
static void submit_commitment(zq_mldsa_plan *plan, const layout *at) {
  const zq_mldsa_params *params = plan->params;
  zq_job_add_report(&plan->job);
  for (unsigned row = 0; row < params->k; row++) add_row(plan, at, row);
  zq_plan_commitment_hash(plan, W1_PAGE);
  zq_plan_add(plan, zq_shake_out(zq_page(RESULT_PAGE), params->challenge_bytes));
  zq_plan_add(plan, zq_store(ZQ_OUTPUT, zq_page(RESULT_PAGE), zq_words(params->challenge_bytes)));
  zq_job_add_finish(&plan->job, 0, 0);
  zq_job_submit(&plan->job, false);
}

static zqsig_status verify(zq_mldsa_plan *plan, void *arguments) {
  verify_arguments *check = arguments;
  const size_t challenge_bytes = plan->params->challenge_bytes;
  ZQ_TRY(submit_operands(plan, check));
  submit_commitment(plan, &check->at);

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
  verify_arguments check = {.signature = signature, .message = message};
  if (!zq_mldsa_decode_hints(params, check.hints, signature + params->signature_hints_offset)) {
    return ZQSIG_INVALID_SIGNATURE;
  }
  bool resident = false;
  ZQ_TRY(zq_mldsa_seek_resident(accel, params, public_key, false, residency, &resident));
  layout *at = &check.at;
  at->z = at->c + 1;
  at->z_hat = at->z + params->k;
  at->w = at->z_hat + params->l;
  at->t1 = resident ? zq_resident_vectors(accel, params) : at->w; /* each row replaces its own */
  check.public_key = resident ? NULL : public_key;
  const zqsig_status status =
      zq_mldsa_run_job(accel, params, at->w + params->k, resident, verify, &check);
  return status == ZQSIG_OK && !check.valid ? ZQSIG_INVALID_SIGNATURE : status;
}
