#include "mldsa/logic_plan.h"

#include <string.h>

/* Words of SHAKE output: the usual amount, then the generous one. The usual one for secrets falls
 * short in about 1 key of 200; the others practically never do. */
static const uint8_t MATRIX_WORDS[2] = {105, 126};
static const uint8_t ETA2_WORDS[2] = {18, 68};
static const uint8_t ETA4_WORDS[2] = {33, 68};
static const uint8_t BALL_WORDS[2] = {13, 34};

/* About how long a sampler is taken up. */
enum { FIVE_BLOCK_CYCLES = 121, CYCLES_A_NIBBLE_WORD = 4, BALL_CYCLES = 70 };

zqsig_status zq_mldsa_run_job(zqsig_accel *accel, const zq_mldsa_params *params, zq_mldsa_job *job,
                              void *arguments) {
  for (unsigned run = 0; run < 2; run++) {
    zq_mldsa_plan plan = {
        .params = params,
        .generous = run > 0,
        .matrix = ZQ_MATRIX_SLOT,
        .s_format = params->eta == 2 ? ZQ_FORMAT_S3 : ZQ_FORMAT_S4,
        .z_format = params->z_bits == 18 ? ZQ_FORMAT_S18 : ZQ_FORMAT_S20,
        .w1_format = params->w1_bits == 6 ? ZQ_FORMAT_U6 : ZQ_FORMAT_U4,
        .w_split = params->w1_values == 44 ? ZQ_SPLIT_BY44 : ZQ_SPLIT_BY16,
    };
    zqsig_status status = zq_job_begin(&plan.job, accel);
    if (status == ZQSIG_OK) status = job(&plan, arguments);
    status = zq_job_end(&plan.job, status);
    if (status != ZQSIG_OK || !plan.job.starved) return status;
  }
  return ZQSIG_LOOP_LIMIT;
}

void zq_plan_rho(zq_mldsa_plan *plan, unsigned offset) {
  for (unsigned sampler = 0; sampler < plan->job.accel->samplers; sampler++) {
    zq_plan_add(plan,
                zq_load(zq_page(ZQ_RHO_PAGE + sampler), offset, zq_words(ZQ_MLDSA_RHO_BYTES)));
  }
}

static void add_to_idler_sampler(zq_mldsa_plan *plan, zq_command sample, unsigned cycles) {
  const bool second =
      plan->job.accel->samplers > 1 && plan->sampler_cycles[1] <= plan->sampler_cycles[0];
  plan->sampler_cycles[second] += cycles;
  if (second) sample += ZQ_SET(SAMPLE_SAMPLER, 1) + ZQ_SET(SAMPLE_ADDRESS, ZQ_PAGE_WORDS);
  zq_plan_add(plan, sample);
}

void zq_plan_matrix_entry(zq_mldsa_plan *plan, unsigned rho, unsigned row, unsigned column) {
  const zq_command sample =
      zq_sample(plan->matrix + row * plan->params->l + column, ZQ_FORMAT_MOD_Q, rho,
                ZQ_MLDSA_RHO_BYTES, row << 8 | column, MATRIX_WORDS[plan->generous]);
  add_to_idler_sampler(plan, sample | ZQ_SET(SAMPLE_SHAKE128, 1), FIVE_BLOCK_CYCLES);
}

void zq_plan_matrix_row(zq_mldsa_plan *plan, unsigned rho, unsigned row) {
  for (unsigned column = 0; column < plan->params->l; column++) {
    zq_plan_matrix_entry(plan, rho, row, column);
  }
}

void zq_plan_secret(zq_mldsa_plan *plan, unsigned target, unsigned seed, unsigned nonce) {
  const bool eta2 = plan->params->eta == 2;
  const unsigned words = (eta2 ? ETA2_WORDS : ETA4_WORDS)[plan->generous];
  add_to_idler_sampler(plan,
                       zq_sample(target, eta2 ? ZQ_FORMAT_ETA2 : ZQ_FORMAT_ETA4, seed,
                                 ZQ_MLDSA_SECRET_SEED_BYTES, nonce, words),
                       words * CYCLES_A_NIBBLE_WORD);
}

void zq_plan_mask(zq_mldsa_plan *plan, unsigned target, unsigned seed, unsigned nonce) {
  add_to_idler_sampler(plan,
                       zq_sample(target, plan->z_format, seed, ZQ_MLDSA_SECRET_SEED_BYTES, nonce,
                                 zq_words((unsigned)plan->params->z_bytes)),
                       FIVE_BLOCK_CYCLES);
}

void zq_plan_challenge(zq_mldsa_plan *plan, unsigned target, unsigned seed) {
  plan->sampler_cycles[0] += BALL_CYCLES;
  zq_plan_add(plan, zq_sample(target, ZQ_FORMAT_BALL, seed, plan->params->challenge_bytes,
                              plan->params->tau, BALL_WORDS[plan->generous]));
}

void zq_plan_row_product(zq_mldsa_plan *plan, unsigned target, unsigned row, unsigned vector,
                         bool new_sum) {
  const unsigned columns = plan->params->l;
  zq_command *terms = plan->job.next;
  for (unsigned column = 0; column < columns; column++) {
    terms[column] = zq_product(plan->matrix + row * columns + column, vector + column);
  }
  if (new_sum) terms[0] |= ZQ_NEW_SUM;
  terms[columns - 1] |= zq_sum_into(target);
  plan->job.next += columns;
}

unsigned zq_plan_put_message(zq_mldsa_plan *plan, const zq_mldsa_message *message) {
  if (message->mu != NULL) return zq_job_input(&plan->job, message->mu, ZQSIG_MLDSA_MU_BYTES);
  unsigned offset = 0;
  uint8_t *room = zq_job_reserve(&plan->job, message->total_bytes, &offset);
  for (size_t i = 0; i < message->piece_count; i++) {
    memcpy(room, message->pieces[i].data, message->pieces[i].bytes);
    room += message->pieces[i].bytes;
  }
  return offset;
}

void zq_plan_mu(zq_mldsa_plan *plan, const zq_mldsa_message *message, unsigned offset,
                unsigned tr) {
  if (message->mu != NULL) {
    zq_plan_add(plan, zq_load(zq_page(ZQ_MU_PAGE), offset, zq_words(ZQSIG_MLDSA_MU_BYTES)));
    return;
  }
  const unsigned bytes = (unsigned)message->total_bytes;
  zq_plan_add(plan, zq_shake_in(tr, ZQ_MLDSA_TR_BYTES, true, bytes == 0));
  if (bytes > 0) {
    zq_plan_add(plan, zq_load(zq_page(ZQ_MESSAGE_PAGE), offset, zq_words(bytes)));
    zq_plan_add(plan, zq_shake_in(zq_page(ZQ_MESSAGE_PAGE), bytes, false, true));
  }
  zq_plan_add(plan, zq_shake_out(zq_page(ZQ_MU_PAGE), ZQSIG_MLDSA_MU_BYTES));
}
