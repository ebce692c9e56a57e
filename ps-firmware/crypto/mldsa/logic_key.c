/* Expanding an encoded key in the logic, for one operation or to stay there. */
#include "common/try.h"
#include "mldsa/logic_plan.h"

/* Two pages for each of three polynomials in flight, so that loads run ahead of the decoder. */
enum { S1_PAGE = 0, S2_PAGE = 2, T0_PAGE = 4, UPPER_HALF = 1024 };

static void fetch(zq_mldsa_plan *plan, unsigned target, unsigned format, unsigned page,
                  unsigned offset, unsigned bytes) {
  zq_plan_add(plan, zq_load(zq_page(page), offset, zq_words(bytes)));
  zq_plan_add(plan, zq_unpack(target, format, zq_page(page), zq_words(bytes)));
}

void zq_plan_public_row(zq_mldsa_plan *plan, unsigned target, unsigned offset, unsigned row,
                        unsigned tr) {
  const unsigned page = 1 + 2 * row;
  const bool last = row + 1 == plan->params->k;
  fetch(plan, target, ZQ_FORMAT_U10, page,
        offset + zq_words(ZQ_MLDSA_PUBLIC_T1_OFFSET + row * ZQ_MLDSA_T1_BYTES), ZQ_MLDSA_T1_BYTES);
  zq_plan_add(plan, zq_transform(target, target));
  if (tr == 0) return;
  if (row == 0) {
    zq_plan_add(plan, zq_load(0, offset, zq_words(ZQ_MLDSA_RHO_BYTES)));
    zq_plan_add(plan, zq_shake_in(0, ZQ_MLDSA_RHO_BYTES, true, false));
  }
  zq_plan_add(plan, zq_shake_in(zq_page(page), ZQ_MLDSA_T1_BYTES, false, last));
  if (last) zq_plan_add(plan, zq_shake_out(tr, ZQ_MLDSA_TR_BYTES));
}

void zq_plan_secrets_row(zq_mldsa_plan *plan, unsigned target, unsigned s2, unsigned offset,
                         unsigned row) {
  const zq_mldsa_params *params = plan->params;
  const unsigned bytes = (unsigned)params->s_bytes;
  const bool has_s1 = row < params->l;
  if (has_s1) {
    fetch(plan, target, plan->s_format, S1_PAGE + row % 2,
          offset + zq_words(ZQ_MLDSA_PRIVATE_S1_OFFSET + row * bytes), bytes);
    zq_plan_add(plan, zq_multiple(target, 1) | ZQ_NEW_SUM);
  }
  fetch(plan, s2, plan->s_format, S2_PAGE + row % 2,
        offset + zq_words((unsigned)params->private_s2_offset + row * bytes), bytes);
  zq_plan_add(plan, zq_multiple(s2, UPPER_HALF) | (has_s1 ? 0 : ZQ_NEW_SUM) | zq_sum_into(target));
  zq_plan_add(plan, zq_transform(target, target));
}

void zq_plan_t0_row(zq_mldsa_plan *plan, unsigned target, unsigned s2, unsigned offset,
                    unsigned row) {
  fetch(plan, target, ZQ_FORMAT_S13, T0_PAGE + 2 * (row % 2),
        offset + zq_words((unsigned)plan->params->private_t0_offset + row * ZQ_MLDSA_T0_BYTES),
        ZQ_MLDSA_T0_BYTES);
  zq_plan_add(plan, zq_multiple(s2, ZQ_MLDSA_Q - 1) | ZQ_NEW_SUM);
  zq_plan_add(plan, zq_multiple(target, 1) | zq_sum_into(target));
  zq_plan_add(plan, zq_transform(target, target));
}

typedef struct {
  const uint8_t *key;
  bool is_private;
  unsigned slots;
} key_to_load;

static zqsig_status load_resident(zq_mldsa_plan *plan, void *arguments) {
  const key_to_load *load = arguments;
  const zq_mldsa_params *params = plan->params;
  const zqsig_accel *accel = plan->job.accel;
  const unsigned tr = zq_resident_tr(accel);
  const unsigned offset =
      zq_job_input(&plan->job, load->key,
                   load->is_private ? params->private_key_bytes : params->public_key_bytes);
  plan->matrix = accel->slots - load->slots;
  zq_plan_rho(plan, offset);
  if (load->is_private) {
    zq_job_keep_secret(&plan->job);
    zq_plan_add(plan, zq_load(tr, offset + zq_words(ZQ_MLDSA_PRIVATE_TR_OFFSET),
                              zq_words(ZQ_MLDSA_TR_BYTES)));
    zq_plan_add(plan, zq_load(zq_resident_k(accel), offset + zq_words(ZQ_MLDSA_PRIVATE_K_OFFSET),
                              zq_words(ZQ_MLDSA_K_BYTES)));
  }
  zq_plan_draw_rows(plan, params->k);
  for (unsigned row = 0; row < params->k; row++) {
    const unsigned target = plan->matrix + (unsigned)params->k * params->l + row;
    if (load->is_private) {
      zq_plan_secrets_row(plan, target, row, offset, row);
      zq_plan_t0_row(plan, target + params->k, row, offset, row);
    } else {
      zq_plan_public_row(plan, target, offset, row, tr);
    }
  }
  zq_job_add_finish(&plan->job, params->k, ZQ_PRIVATE_KEY_PAGES);
  zq_job_submit(&plan->job, false);
  return zq_job_collect(&plan->job, 0, NULL);
}

static bool is_resident(const zqsig_accel *accel, const uint64_t *residency) {
  return accel->resident == residency && accel->resident_token == *residency;
}

zqsig_status zq_mldsa_logic_prepare(zqsig_accel *accel, const zq_mldsa_params *params,
                                    const uint8_t *key, bool is_private, uint64_t *residency) {
  if (is_resident(accel, residency)) return ZQSIG_OK;
  key_to_load load = {key, is_private, params->k * (params->l + (is_private ? 2U : 1U))};
  if (zq_wiped_slots(zq_least_work_slots(params)) + load.slots > accel->slots) return ZQSIG_OK;
  /* The new key may not cover all of the old one. */
  zqsig_status status = accel->resident != NULL ? accel->calls->reset(accel) : ZQSIG_OK;
  if (status == ZQSIG_OK)
    status = zq_mldsa_run_job(accel, params, params->k, false, load_resident, &load);
  if (status == ZQSIG_OK) {
    /* Never 0, and not what another driver gave to a key at the same address. */
    *residency = (((uint64_t)++accel->keys_loaded << 32) ^ (uintptr_t)accel) | 1U;
    accel->resident = residency;
    accel->resident_token = *residency;
    accel->resident_slots = load.slots;
  } else if (status == ZQSIG_LOOP_LIMIT) {
    (void)accel->calls->reset(accel);
  }
  return status;
}

zqsig_status zq_mldsa_seek_resident(zqsig_accel *accel, const zq_mldsa_params *params,
                                    const uint8_t *key, bool is_private, uint64_t *residency,
                                    bool *resident) {
  if (residency != NULL) ZQ_TRY(zq_mldsa_logic_prepare(accel, params, key, is_private, residency));
  *resident = residency != NULL && is_resident(accel, residency);
  return ZQSIG_OK;
}

/* A copy of a prepared key has the token but not the address; wiping too often is harmless. */
zqsig_status zq_mldsa_logic_release(zqsig_accel *accel, uint64_t *residency) {
  const bool there = accel->resident != NULL && accel->resident_token == *residency;
  *residency = 0;
  return there || !accel->ready ? accel->calls->reset(accel) : ZQSIG_OK;
}
