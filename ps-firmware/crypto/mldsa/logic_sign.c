/* ML-DSA.Sign_internal in the logic, with the decisions here.
 *
 * Attempts overlap. The list of attempt n draws the mask of n + 2, commits to n + 1, and tests the
 * norms of n; and the next list is always waiting, so the logic works while we decide. When the
 * norms pass, the work ahead is cancelled, and only then are the hints made. */
#include <string.h>

#include "mldsa/hints.h"
#include "mldsa/logic_plan.h"

/* How many attempts' values are kept: nothing of attempt n is overwritten by the lists of n and
 * n + 1, which run before its verdict. */
enum { MASKS = 4, COMMITMENTS = 3, PAIR = 2 };

enum {
  K_PAGE = ZQ_PRIVATE_KEY_PAGES,
  RND_PAGE = K_PAGE + 1,
  MASK_SEED_PAGE = RND_PAGE + 1, /* one for each sampler */
  W1_PAGE = MASK_SEED_PAGE + 2,  /* two, used in turn */
  CHALLENGE_PAGE = W1_PAGE + 2,  /* a pair */
  SECRET_PAGES = CHALLENGE_PAGE + PAIR,
  /* These end up holding the signature; if they cannot, everything is wiped. */
  HINTS_PAGE = SECRET_PAGES,
  Z_PAGE = HINTS_PAGE + 1, /* three for each column */
  ALL_PAGES = Z_PAGE + 3 * ZQ_MLDSA_MAX_L
};

typedef struct {
  uint8_t *signature;
  const uint8_t *private_key; /* NULL if it is resident */
  const zq_mldsa_message *message;
  const uint8_t *rnd;
  uint32_t *attempts;
} sign_arguments;

/* The first slot of each vector, or of its copies. */
typedef struct {
  zq_mldsa_plan *plan;
  unsigned k;
  unsigned l;
  unsigned y;
  unsigned y_hat;
  unsigned w;
  unsigned cs; /* c * (s1 + 1024 * s2) */
  unsigned c;
  unsigned secrets; /* k rows from each step of the key: see zq_plan_secrets_row */
  unsigned slots;
  unsigned rows_ahead; /* of the next commitment, which fill the wait for a challenge */
} signer;

static unsigned y_of(const signer *s, unsigned n) {
  return s->y + n % MASKS * s->l;
}
static unsigned y_hat_of(const signer *s, unsigned n) {
  return s->y_hat + n % PAIR * s->l;
}
static unsigned w_of(const signer *s, unsigned n) {
  return s->w + n % COMMITMENTS * s->k;
}
static unsigned cs_of(const signer *s, unsigned n) {
  return s->cs + n % PAIR * s->k;
}
static unsigned c_of(const signer *s, unsigned n) {
  return s->c + n % PAIR;
}
static unsigned challenge_of(unsigned n) {
  return zq_page(CHALLENGE_PAGE + n % PAIR);
}

static signer lay_out(zq_mldsa_plan *plan, bool resident) {
  signer s = {.plan = plan, .k = plan->params->k, .l = plan->params->l};
  s.y_hat = s.y + MASKS * s.l;
  s.w = s.y_hat + PAIR * s.l;
  s.cs = s.w + COMMITMENTS * s.k;
  s.c = s.cs + PAIR * s.k;
  s.slots = s.c + PAIR;
  if (resident) {
    s.secrets = ZQ_RESIDENT_VECTOR_SLOT;
    plan->matrix = ZQ_RESIDENT_MATRIX_SLOT;
  } else {
    s.secrets = s.slots;
    s.slots += 2 * s.k;
  }
  /* From a commitment's last product to its transformed challenge, as simulated. */
  const unsigned steps = plan->job.accel->steps;
  const unsigned wait_cycles = 300 + 5 * steps;
  while (s.rows_ahead < s.k && s.rows_ahead * s.l * steps < wait_cycles) s.rows_ahead++;
  return s;
}

static void add_mask(const signer *s, unsigned n) {
  for (unsigned j = 0; j < s->l; j++) {
    zq_plan_mask(s->plan, y_of(s, n) + j, zq_page(MASK_SEED_PAGE), n * s->l + j);
  }
}

static void add_mask_transform(const signer *s, unsigned n) {
  for (unsigned j = 0; j < s->l; j++) {
    zq_plan_add(s->plan, zq_transform(y_hat_of(s, n) + j, y_of(s, n) + j));
  }
}

/* A row of w = A * y, whose high part goes into the hash. */
static void add_commitment_row(const signer *s, unsigned n, unsigned row) {
  zq_mldsa_plan *plan = s->plan;
  const unsigned w = w_of(s, n) + row;
  const unsigned w1 = zq_page(W1_PAGE + row % 2);
  const bool last = row + 1 == s->k;
  zq_plan_row_product(plan, w, row, y_hat_of(s, n), true);
  zq_plan_add(plan, zq_transform_back(w, w));
  zq_plan_add(plan, zq_split(w, plan->w_split) | zq_pack(ZQ_RESULT_HIGH, plan->w1_format, w1));
  if (row == 0) {
    zq_plan_add(plan, zq_shake_in(zq_page(ZQ_MU_PAGE), ZQSIG_MLDSA_MU_BYTES, true, false));
  }
  zq_plan_add(plan, zq_shake_in(w1, (unsigned)plan->params->w1_bytes, false, last));
}

static zq_command response(const signer *s, unsigned n, unsigned column) {
  return zq_split(y_of(s, n) + column, ZQ_SPLIT_CENTRE) |
         zq_plus(cs_of(s, n) + column, ZQ_ADDEND_LOWER);
}

/* The tests of z and of r0 = w0 - c * s2. */
static void add_norm_tests(const signer *s, unsigned n) {
  zq_mldsa_plan *plan = s->plan;
  const zq_mldsa_params *params = plan->params;
  for (unsigned row = 0; row < s->k; row++) {
    const unsigned cs = cs_of(s, n) + row;
    zq_plan_add(plan, zq_product(s->secrets + row, c_of(s, n)) | ZQ_NEW_SUM | zq_sum_into(cs));
    zq_plan_add(plan, zq_transform_back(cs, cs));
    zq_plan_add(plan, zq_split(w_of(s, n) + row, plan->w_split) | zq_minus(cs, ZQ_ADDEND_UPPER) |
                          zq_below(params->gamma2 - params->beta));
    if (row < s->l)
      zq_plan_add(plan, response(s, n, row) | zq_below(params->gamma1 - params->beta));
  }
  zq_job_add_report(&plan->job);
}

static void submit_attempt(const signer *s, unsigned n) {
  zq_mldsa_plan *plan = s->plan;
  add_mask(s, n + 2);
  zq_plan_add(plan, zq_shake_out(challenge_of(n), plan->params->challenge_bytes));
  zq_plan_challenge(plan, c_of(s, n), challenge_of(n));
  for (unsigned row = 0; row < s->k; row++) {
    if (row == s->rows_ahead / 2) zq_plan_add(plan, zq_transform(c_of(s, n), c_of(s, n)));
    if (row == (s->k + s->rows_ahead / 2) / 2) add_mask_transform(s, n + 2);
    add_commitment_row(s, n + 1, row);
    if (row + 1 == s->rows_ahead) add_norm_tests(s, n);
  }
  zq_job_submit(&plan->job, false);
}

/* What the list of attempt n takes as done: its commitment, and the next mask. `key` is the offset
 * of a private key that is to be expanded meanwhile, or NULL. */
static void add_lead_in(const signer *s, unsigned n, const unsigned *key) {
  zq_mldsa_plan *plan = s->plan;
  const unsigned s2 = s->cs;
  add_mask(s, n);
  for (unsigned row = 0; key != NULL && row < s->k; row++) {
    if (row == s->k - 1) add_mask_transform(s, n);
    zq_plan_secrets_row(plan, s->secrets + row, s2 + row, *key, row);
  }
  if (key == NULL) add_mask_transform(s, n);
  for (unsigned row = 0; row < s->k; row++) {
    if (row == s->k - 1) add_mask(s, n + 1);
    if (key != NULL && row > 0) zq_plan_matrix_row(plan, zq_page(ZQ_RHO_PAGE), row);
    if (row == s->k - 1) add_mask_transform(s, n + 1);
    if (key != NULL) zq_plan_t0_row(plan, s->secrets + s->k + row, s2 + row, *key, row);
    add_commitment_row(s, n, row);
  }
}

static void submit_start(const signer *s, const sign_arguments *sign) {
  zq_mldsa_plan *plan = s->plan;
  zq_job *job = &plan->job;
  const bool expand = sign->private_key != NULL;
  const unsigned key =
      expand ? zq_job_input(job, sign->private_key, plan->params->private_key_bytes) : 0;
  const unsigned rnd = zq_job_input(job, sign->rnd, ZQSIG_MLDSA_RANDOM_BYTES);
  zq_job_keep_secret(job);
  const unsigned message = zq_plan_put_message(plan, sign->message);
  const unsigned tr = zq_page(expand ? ZQ_TR_PAGE : ZQ_RESIDENT_TR_PAGE);
  const unsigned k = zq_page(expand ? K_PAGE : ZQ_RESIDENT_K_PAGE);

  if (expand) {
    zq_plan_rho(plan, key);
    zq_plan_matrix_row(plan, zq_page(ZQ_RHO_PAGE), 0);
    zq_plan_add(
        plan, zq_load(tr, key + zq_words(ZQ_MLDSA_PRIVATE_TR_OFFSET), zq_words(ZQ_MLDSA_TR_BYTES)));
    zq_plan_add(plan,
                zq_load(k, key + zq_words(ZQ_MLDSA_PRIVATE_K_OFFSET), zq_words(ZQ_MLDSA_K_BYTES)));
  }
  zq_plan_mu(plan, sign->message, message, tr);
  zq_plan_add(plan, zq_load(zq_page(RND_PAGE), rnd, zq_words(ZQSIG_MLDSA_RANDOM_BYTES)));
  zq_plan_add(plan, zq_shake_in(k, ZQ_MLDSA_K_BYTES, true, false));
  zq_plan_add(plan, zq_shake_in(zq_page(RND_PAGE), ZQSIG_MLDSA_RANDOM_BYTES, false, false));
  zq_plan_add(plan, zq_shake_in(zq_page(ZQ_MU_PAGE), ZQSIG_MLDSA_MU_BYTES, false, true));
  for (unsigned sampler = job->accel->samplers; sampler-- > 0;) {
    zq_plan_add(plan, zq_shake_out(zq_page(MASK_SEED_PAGE + sampler), ZQ_MLDSA_SECRET_SEED_BYTES));
  }
  add_lead_in(s, 0, expand ? &key : NULL);
  zq_job_submit(job, false);
}

static void add_packed_responses(const signer *s, unsigned n, unsigned from, unsigned to) {
  for (unsigned column = from; column < to; column++) {
    zq_plan_add(s->plan, response(s, n, column) | zq_pack(ZQ_RESULT_SUM, s->plan->z_format,
                                                          zq_page(Z_PAGE + 3 * column)));
  }
}

/* The hints, and the test of c * t0. z is packed meanwhile, but stays in the logic. */
static void submit_hints(const signer *s, unsigned n) {
  enum { PACKED_WHILE_WAITING = 2 };
  zq_mldsa_plan *plan = s->plan;
  const zq_mldsa_params *params = plan->params;
  const bool t0_can_fail = params->tau << (ZQ_MLDSA_D - 1) >= params->gamma2;
  for (unsigned row = 0; row < s->k; row++) {
    const unsigned shift = s->y_hat + row; /* c * (t0 - s2) */
    zq_plan_add(plan,
                zq_product(s->secrets + s->k + row, c_of(s, n)) | ZQ_NEW_SUM | zq_sum_into(shift));
    zq_plan_add(plan, zq_transform_back(shift, shift));
    if (row == 0) add_packed_responses(s, n, 0, PACKED_WHILE_WAITING);
    zq_plan_add(plan,
                zq_split(w_of(s, n) + row, plan->w_split) | zq_plus(shift, ZQ_ADDEND_WHOLE) |
                    zq_pack(ZQ_RESULT_MAKE_HINT, ZQ_FORMAT_U1,
                            zq_page(HINTS_PAGE) + zq_words(row * ZQ_MLDSA_HINT_BITMAP_BYTES)));
    if (t0_can_fail) {
      zq_plan_add(plan, zq_split(shift, ZQ_SPLIT_CENTRE) |
                            zq_plus(cs_of(s, n) + row, ZQ_ADDEND_UPPER) | zq_below(params->gamma2));
    }
  }
  zq_job_add_report(&plan->job);
  add_packed_responses(s, n, PACKED_WHILE_WAITING, s->l);
  zq_job_submit(&plan->job, true);
}

static zqsig_status release(const signer *s, unsigned n, uint8_t *signature) {
  zq_job *job = &s->plan->job;
  const zq_mldsa_params *params = s->plan->params;
  const unsigned z_words = zq_words((unsigned)params->z_bytes);
  const unsigned hints = (unsigned)params->signature_hints_offset;
  const unsigned hint_bytes = s->k * ZQ_MLDSA_HINT_BITMAP_BYTES;
  for (unsigned column = 0; column < s->l; column++) {
    zq_job_add(job, zq_store(ZQ_OUTPUT + zq_words(params->challenge_bytes) + column * z_words,
                             zq_page(Z_PAGE + 3 * column), z_words));
  }
  zq_job_add(job, zq_store(ZQ_OUTPUT, challenge_of(n), zq_words(params->challenge_bytes)));
  zq_job_add(job, zq_store(ZQ_OUTPUT + zq_words(hints), zq_page(HINTS_PAGE), zq_words(hint_bytes)));
  zq_job_add_finish(job, s->slots, SECRET_PAGES);
  zq_job_submit(job, false);
  zq_job_wipe_input(job);

  const uint8_t *output = NULL;
  const zqsig_status status = zq_job_collect(job, hints + hint_bytes, &output);
  if (status != ZQSIG_OK) return status;
  memcpy(signature, output, hints);
  return zq_mldsa_encode_hints(params, signature + hints, output + hints) ? ZQSIG_OK
                                                                          : ZQSIG_ACCEL_FAULT;
}

static zqsig_status abandon(const signer *s) {
  zq_job_add_finish(&s->plan->job, s->slots, ALL_PAGES);
  zq_job_submit(&s->plan->job, true);
  return zq_job_collect(&s->plan->job, 0, NULL);
}

static zqsig_status sign_job(zq_mldsa_plan *plan, void *arguments) {
  const sign_arguments *sign = arguments;
  const signer s = lay_out(plan, sign->private_key == NULL);
  zq_job *job = &plan->job;
  submit_start(&s, sign);
  submit_attempt(&s, 0);

  for (unsigned n = 0; n < ZQ_MLDSA_MAX_ATTEMPTS; n++) {
    *sign->attempts = n + 1;
    submit_attempt(&s, n + 1);
    uint32_t report = 0;
    zqsig_status status = zq_job_wait(job, ZQ_EVENT_KIND_REPORT, &report);
    if (status != ZQSIG_OK) return status;
    if (job->starved) return abandon(&s);
    if (ZQ_GET(EVENT_REJECTED, report) != 0) continue;

    submit_hints(&s, n);
    status = zq_job_wait(job, ZQ_EVENT_KIND_REPORT, &report);
    if (status != ZQSIG_OK) return status;
    if (job->starved) return abandon(&s);
    if (ZQ_GET(EVENT_REJECTED, report) == 0 && ZQ_GET(EVENT_ONES, report) <= plan->params->omega) {
      return release(&s, n, sign->signature);
    }
    add_lead_in(&s, n + 1, NULL);
    submit_attempt(&s, n + 1);
  }
  return ZQSIG_LOOP_LIMIT;
}

zqsig_status zq_mldsa_logic_sign(zqsig_accel *accel, const zq_mldsa_params *params,
                                 uint8_t *signature, const uint8_t *private_key,
                                 const zq_mldsa_message *message, const uint8_t *rnd,
                                 uint64_t *residency, uint32_t *attempts) {
  if (residency != NULL) {
    const zqsig_status status = zq_mldsa_logic_prepare(accel, params, private_key, true, residency);
    if (status != ZQSIG_OK) return status;
  }
  sign_arguments sign = {signature, residency == NULL ? private_key : NULL, message, rnd, attempts};
  return zq_mldsa_run_job(accel, params, sign_job, &sign);
}
