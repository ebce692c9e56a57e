/* ML-DSA.Sign_internal in the logic, with the decisions here.
 *
 * Where there are slots enough, attempts overlap. The list of attempt n tests the norms of n, and
 * goes on to the challenge of n + 1, the commitment of n + 2 and the mask of n + 3, so the logic
 * works while we decide. Both lists that may follow are written before the verdict comes. When the
 * norms pass, the work ahead is cancelled, and only then are the hints made. */
#include <string.h>

#include "common/try.h"
#include "mldsa/hints.h"
#include "mldsa/logic_plan.h"

enum {
  K_PAGE = ZQ_PRIVATE_KEY_PAGES,
  RND_PAGE = K_PAGE + 1,
  MASK_SEED_PAGE = RND_PAGE + 1,       /* one for each sampler */
  CHALLENGE_PAGE = MASK_SEED_PAGE + 2, /* two, used in turn */
  W1_PAGE = CHALLENGE_PAGE + 2,        /* one for each row, and the last that are secret */
  /* These end up holding the signature; if they cannot, everything is wiped. */
  HINTS_PAGE = W1_PAGE + ZQ_MLDSA_MAX_K,
  Z_PAGE = HINTS_PAGE + 1, /* three for each column */
  ALL_PAGES = Z_PAGE + 3 * ZQ_MLDSA_MAX_L
};

_Static_assert(ALL_PAGES <= (int)ZQ_WORK_PAGES, "the work has these pages");

/* The copies of a vector, which attempts use in turn. */
typedef struct {
  unsigned first;
  unsigned size;
  unsigned end;
} ring;

typedef struct {
  ring y;
  ring y_hat;
  ring w;
  ring c;
  unsigned cs;      /* c * (s1 + 1024 * s2), for the attempt that is being judged */
  unsigned secrets; /* k rows from each step of the key: see zq_plan_secrets_row */
  unsigned slots;
  unsigned rows_ahead; /* of the next commitment, which fill the wait for a challenge; or 0 */
} layout;

/* Where one attempt's values lie. */
typedef struct {
  unsigned number;
  unsigned y;
  unsigned y_hat;
  unsigned w;
  unsigned c;
} attempt;

enum { UNDER_WAY = 4 };

typedef struct {
  zq_mldsa_plan *plan;
  unsigned k;
  unsigned l;
  layout at;
  uint8_t *signature;
  const uint8_t *private_key; /* NULL if it is resident */
  const zq_mldsa_message *message;
  const uint8_t *rnd;
  uint32_t *attempts;
} signer;

static ring ring_at(unsigned first, unsigned size, unsigned copies) {
  return (ring){first, size, first + size * copies};
}

/* Nothing of an attempt is overwritten before its verdict. y_hat later holds k products. */
static layout lay_out(const signer *s, unsigned rows_ahead, bool resident) {
  const bool overlap = rows_ahead > 0;
  layout at = {.y = ring_at(0, s->l, overlap ? UNDER_WAY : 1), .rows_ahead = rows_ahead};
  /* The next transforms need room of their own only if they come before the last row. */
  at.y_hat = overlap && rows_ahead < s->k ? ring_at(at.y.end, s->l, 2) : ring_at(at.y.end, s->k, 1);
  at.w = ring_at(at.y_hat.end, s->k, overlap ? UNDER_WAY - 1 : 1);
  at.c = ring_at(at.w.end, 1, overlap ? 2 : 1);
  at.cs = at.c.end;
  at.secrets = at.cs + s->k;
  at.slots = at.secrets + (resident ? 0 : 2 * s->k);
  return at;
}

/* The quickest beside which the whole matrix fits; failing that, one attempt at a time. */
static layout choose_layout(const signer *s, const zqsig_accel *accel, bool resident) {
  /* From a commitment's last product to its transformed challenge, as simulated. */
  const unsigned wait_cycles = 300 + 5 * accel->steps;
  unsigned rows = 1;
  while (rows < s->k && rows * s->l * accel->steps < wait_cycles) rows++;

  const unsigned choices[] = {rows, s->k};
  for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
    const layout at = lay_out(s, choices[i], resident);
    const unsigned needed =
        resident ? zq_wiped_slots(at.slots) + accel->resident_slots : at.slots + s->k * s->l;
    if (needed <= accel->slots) return at;
  }
  return lay_out(s, 0, resident);
}

static unsigned turn(const ring *copies, unsigned slot) {
  return slot + copies->size < copies->end ? slot + copies->size : copies->first;
}

static attempt after(const layout *at, const attempt *a) {
  return (attempt){a->number + 1, turn(&at->y, a->y), turn(&at->y_hat, a->y_hat),
                   turn(&at->w, a->w), turn(&at->c, a->c)};
}

static unsigned challenge_of(const attempt *a) {
  return zq_page(CHALLENGE_PAGE + a->number % 2);
}

static void add_mask(const signer *s, const attempt *a) {
  for (unsigned j = 0; j < s->l; j++) {
    zq_plan_mask(s->plan, a->y + j, zq_page(MASK_SEED_PAGE), a->number * s->l + j);
  }
}

static void add_mask_transform(const signer *s, const attempt *a) {
  for (unsigned j = 0; j < s->l; j++) zq_plan_add(s->plan, zq_transform(a->y_hat + j, a->y + j));
}

/* A row of w = A * y. The last one has the high parts absorbed. The mask of `next`, if given, is
 * transformed as soon as this row has been multiplied. */
static void add_commitment_row(const signer *s, const attempt *a, unsigned row,
                               const attempt *next) {
  zq_mldsa_plan *plan = s->plan;
  const unsigned w = a->w + row;
  zq_plan_row_product(plan, w, row, a->y_hat, true);
  if (next != NULL) add_mask_transform(s, next);
  zq_plan_add(plan, zq_transform_back(w, w));
  zq_plan_add(plan, zq_split(w, plan->w_split) |
                        zq_pack(ZQ_RESULT_HIGH, plan->w1_format, zq_page(W1_PAGE + row)));
  if (row + 1 == s->k) zq_plan_commitment_hash(plan, W1_PAGE);
}

/* Those rows of the commitment of a[0], and among them the transform of the mask of a[1]. */
static void add_commitment_rows(const signer *s, const attempt *a, unsigned from, unsigned to) {
  const unsigned ahead = s->at.rows_ahead;
  const unsigned transforming = ahead < s->k ? (s->k + ahead) / 2 : s->k - 1;
  for (unsigned row = from; row < to; row++) {
    add_commitment_row(s, &a[0], row, row == transforming ? &a[1] : NULL);
  }
}

static zq_command response(const signer *s, const attempt *a, unsigned column) {
  return zq_split(a->y + column, ZQ_SPLIT_CENTRE) | zq_plus(s->at.cs + column, ZQ_ADDEND_LOWER);
}

/* The tests of z and of r0 = w0 - c * s2. */
static void add_norm_tests(const signer *s, const attempt *a) {
  zq_mldsa_plan *plan = s->plan;
  const zq_mldsa_params *params = plan->params;
  for (unsigned row = 0; row < s->k; row++) {
    const unsigned cs = s->at.cs + row;
    zq_plan_add(plan, zq_product(s->at.secrets + row, a->c) | ZQ_NEW_SUM | zq_sum_into(cs));
    zq_plan_add(plan, zq_transform_back(cs, cs));
    zq_plan_add(plan, zq_split(a->w + row, plan->w_split) | zq_minus(cs, ZQ_ADDEND_UPPER) |
                          zq_below(params->gamma2 - params->beta));
    if (row < s->l) {
      zq_plan_add(plan, response(s, a, row) | zq_below(params->gamma1 - params->beta));
    }
  }
  zq_job_add_report(&plan->job);
}

/* The challenge of a[0], and meanwhile the first rows for a[1] and the mask of a[2]. */
static void add_challenge(const signer *s, const attempt *a) {
  zq_mldsa_plan *plan = s->plan;
  const unsigned ahead = s->at.rows_ahead;
  /* A sampler of its own draws the mask while the sponge finishes the commitment. */
  const bool mask_first = !plan->job.accel->samples_on_sponge;
  zq_plan_add(plan, zq_shake_out(challenge_of(a), plan->params->challenge_bytes));
  if (ahead > 0 && mask_first) add_mask(s, &a[2]);
  zq_plan_challenge(plan, a->c, challenge_of(a));
  if (ahead > 0 && !mask_first) add_mask(s, &a[2]);
  add_commitment_rows(s, &a[1], 0, ahead / 2);
  zq_plan_add(plan, zq_transform(a->c, a->c));
  add_commitment_rows(s, &a[1], ahead / 2, ahead);
}

/* The first mask, transformed; and meanwhile s1 and s2 of the private key at that offset. */
static void add_first_mask_and_secrets(const signer *s, const attempt *a, unsigned key) {
  add_mask(s, a);
  for (unsigned row = 0; row < s->k; row++) {
    if (row == s->k - 1) add_mask_transform(s, a);
    zq_plan_secrets_row(s->plan, s->at.secrets + row, s->at.cs + row, key, row);
  }
}

static void add_first_mask(const signer *s, const attempt *a) {
  add_mask(s, a);
  add_mask_transform(s, a);
}

/* The commitment of a[0], and the mask of a[1]. `key` is the offset of a private key whose t0 is to
 * be expanded meanwhile, or NULL. */
static void add_first_commitment(const signer *s, const attempt *a, const unsigned *key) {
  zq_mldsa_plan *plan = s->plan;
  const unsigned s2 = s->at.cs;
  for (unsigned row = 0; row < s->k; row++) {
    const bool looks_ahead = s->at.rows_ahead > 0 && row + 1 == s->k;
    if (looks_ahead) add_mask(s, &a[1]);
    zq_plan_draw_rows(plan, row + 1);
    if (key != NULL) zq_plan_t0_row(plan, s->at.secrets + s->k + row, s2 + row, *key, row);
    add_commitment_row(s, a, row, looks_ahead ? &a[1] : NULL);
  }
}

static void add_attempt(const signer *s, const attempt *a) {
  add_norm_tests(s, a);
  if (s->at.rows_ahead == 0) return;
  add_commitment_rows(s, &a[1], s->at.rows_ahead, s->k);
  add_challenge(s, &a[1]);
}

/* An attempt for which no work has been done ahead. */
static void add_fresh_attempt(const signer *s, const attempt *a) {
  add_first_mask(s, a);
  add_first_commitment(s, a, NULL);
  add_challenge(s, a);
  add_attempt(s, a);
}

static zqsig_status submit_start(const signer *s, const attempt *a) {
  zq_mldsa_plan *plan = s->plan;
  zq_job *job = &plan->job;
  const bool expand = s->private_key != NULL;
  const unsigned key =
      expand ? zq_job_input(job, s->private_key, plan->params->private_key_bytes) : 0;
  const unsigned rnd = zq_job_input(job, s->rnd, ZQSIG_MLDSA_RANDOM_BYTES);
  zq_job_keep_secret(job);
  zq_feed message = zq_plan_put_message(plan, s->message);
  const unsigned tr = expand ? zq_page(ZQ_TR_PAGE) : zq_resident_tr(job->accel);
  const unsigned k = expand ? zq_page(K_PAGE) : zq_resident_k(job->accel);

  if (expand) {
    /* The masks wait for mu, so the samplers get about as much of A as fills that time. */
    enum { MESSAGE_BYTES_A_ROW = 2048 };
    const size_t more_rows = s->message->total_bytes / MESSAGE_BYTES_A_ROW;
    zq_plan_rho(plan, key);
    zq_plan_draw_rows(plan, more_rows < s->k ? 1 + (unsigned)more_rows : s->k);
    zq_plan_add(
        plan, zq_load(tr, key + zq_words(ZQ_MLDSA_PRIVATE_TR_OFFSET), zq_words(ZQ_MLDSA_TR_BYTES)));
    zq_plan_add(plan,
                zq_load(k, key + zq_words(ZQ_MLDSA_PRIVATE_K_OFFSET), zq_words(ZQ_MLDSA_K_BYTES)));
  }
  ZQ_TRY(zq_plan_mu(plan, s->message, &message, tr));
  zq_plan_add(plan, zq_load(zq_page(RND_PAGE), rnd, zq_words(ZQSIG_MLDSA_RANDOM_BYTES)));
  zq_plan_add(plan, zq_shake_in(k, ZQ_MLDSA_K_BYTES, true, false));
  zq_plan_add(plan, zq_shake_in(zq_page(RND_PAGE), ZQSIG_MLDSA_RANDOM_BYTES, false, false));
  zq_plan_add(plan, zq_shake_in(zq_page(ZQ_MU_PAGE), ZQSIG_MLDSA_MU_BYTES, false, true));
  for (unsigned sampler = job->accel->samplers; sampler-- > 0;) {
    zq_plan_add(plan, zq_shake_out(zq_page(MASK_SEED_PAGE + sampler), ZQ_MLDSA_SECRET_SEED_BYTES));
  }
  if (expand) {
    add_first_mask_and_secrets(s, a, key);
    zq_plan_draw_rows(plan, 2);
  } else {
    add_first_mask(s, a);
  }
  /* Each list is written while the one before runs. */
  zq_job_submit(job, false);
  add_first_commitment(s, a, expand ? &key : NULL);
  zq_job_submit(job, false);
  add_challenge(s, a);
  add_attempt(s, a);
  zq_job_submit(job, false);
  return ZQSIG_OK;
}

static void add_packed_responses(const signer *s, const attempt *a, unsigned from, unsigned to) {
  for (unsigned column = from; column < to; column++) {
    zq_plan_add(s->plan, response(s, a, column) | zq_pack(ZQ_RESULT_SUM, s->plan->z_format,
                                                          zq_page(Z_PAGE + 3 * column)));
  }
}

/* The hints, and the test of c * t0. z is packed meanwhile, but stays in the logic. */
static void add_hints(const signer *s, const attempt *a) {
  enum { PACKED_WHILE_WAITING = 2 };
  zq_mldsa_plan *plan = s->plan;
  const zq_mldsa_params *params = plan->params;
  const bool t0_can_fail = params->tau << (ZQ_MLDSA_D - 1) >= params->gamma2;
  for (unsigned row = 0; row < s->k; row++) {
    const unsigned shift = s->at.y_hat.first + row; /* c * (t0 - s2) */
    zq_plan_add(plan,
                zq_product(s->at.secrets + s->k + row, a->c) | ZQ_NEW_SUM | zq_sum_into(shift));
    zq_plan_add(plan, zq_transform_back(shift, shift));
    if (row == 0) add_packed_responses(s, a, 0, PACKED_WHILE_WAITING);
    zq_plan_add(plan,
                zq_split(a->w + row, plan->w_split) | zq_plus(shift, ZQ_ADDEND_WHOLE) |
                    zq_pack(ZQ_RESULT_MAKE_HINT, ZQ_FORMAT_U1,
                            zq_page(HINTS_PAGE) + zq_words(row * ZQ_MLDSA_HINT_BITMAP_BYTES)));
    if (t0_can_fail) {
      zq_plan_add(plan, zq_split(shift, ZQ_SPLIT_CENTRE) |
                            zq_plus(s->at.cs + row, ZQ_ADDEND_UPPER) | zq_below(params->gamma2));
    }
  }
  zq_job_add_report(&plan->job);
  add_packed_responses(s, a, PACKED_WHILE_WAITING, s->l);
}

/* The signature leaves, with the hints as a bitmap. Notifies, and then wipes. */
static void add_release(const signer *s, const attempt *a) {
  zq_job *job = &s->plan->job;
  const zq_mldsa_params *params = s->plan->params;
  const unsigned challenge_words = zq_words(params->challenge_bytes);
  const unsigned z_words = zq_words((unsigned)params->z_bytes);
  zq_job_add(job, zq_store(ZQ_OUTPUT, challenge_of(a), challenge_words));
  zq_job_add(job, zq_store(ZQ_OUTPUT + challenge_words + s->l * z_words, zq_page(HINTS_PAGE),
                           zq_words(s->k * ZQ_MLDSA_HINT_BITMAP_BYTES)));
  for (unsigned column = 0; column < s->l; column++) {
    const zq_command store = zq_store(ZQ_OUTPUT + challenge_words + column * z_words,
                                      zq_page(Z_PAGE + 3 * column), z_words);
    if (column + 1 < s->l) {
      zq_job_add(job, store);
    } else {
      zq_job_add_notifying(job, store);
    }
  }
  zq_job_add_finish(job, s->at.slots, W1_PAGE + s->k);
}

static zqsig_status take_signature(const signer *s) {
  zq_job *job = &s->plan->job;
  const zq_mldsa_params *params = s->plan->params;
  const size_t hints = params->signature_hints_offset;
  zq_job_wipe_input(job, 0);
  ZQ_TRY(zq_job_take_notice(job));
  const uint8_t *output = zq_job_output(job, 0, hints + (size_t)s->k * ZQ_MLDSA_HINT_BITMAP_BYTES);
  memcpy(s->signature, output, hints);
  if (!zq_mldsa_encode_hints(params, s->signature + hints, output + hints)) {
    return ZQSIG_ACCEL_FAULT;
  }
  return zq_job_collect(job, 0, &output);
}

static zqsig_status abandon(const signer *s) {
  zq_job_add_finish(&s->plan->job, s->at.slots, ALL_PAGES);
  zq_job_submit(&s->plan->job, true);
  return zq_job_collect(&s->plan->job, 0, NULL);
}

/* Judges a[0], whose list has been submitted, and starts either its release or the next attempt.
 * If the job has starved, it starts neither. */
static zqsig_status judge(const signer *s, const attempt *a, bool *accepted) {
  zq_job *job = &s->plan->job;
  (s->at.rows_ahead > 0 ? add_attempt : add_fresh_attempt)(s, &a[1]);
  const zq_held_list next = zq_job_hold(job);
  add_hints(s, a);
  const zq_held_list hints = zq_job_hold(job);

  uint32_t report = 0;
  ZQ_TRY(zq_job_wait(job, ZQ_EVENT_KIND_REPORT, &report));
  if (job->starved) return ZQSIG_OK;
  if (ZQ_GET(EVENT_REJECTED, report) != 0) {
    zq_job_start(job, &next, false);
    return ZQSIG_OK;
  }

  zq_job_start(job, &hints, true);
  add_release(s, a);
  const zq_held_list release = zq_job_hold(job);
  zq_job_wipe_input(job, job->secret_input_bytes / 2); /* what there is time for */
  ZQ_TRY(zq_job_wait(job, ZQ_EVENT_KIND_REPORT, &report));
  if (job->starved) return ZQSIG_OK;
  *accepted =
      ZQ_GET(EVENT_REJECTED, report) == 0 && ZQ_GET(EVENT_ONES, report) <= s->plan->params->omega;
  if (*accepted) {
    zq_job_start(job, &release, false);
  } else {
    add_fresh_attempt(s, &a[1]);
    zq_job_submit(job, false);
  }
  return ZQSIG_OK;
}

static zqsig_status sign_job(zq_mldsa_plan *plan, void *arguments) {
  signer *s = arguments;
  const layout *at = &s->at;
  s->plan = plan;
  /* The one that is judged, and those that the next one's list works on. */
  attempt a[UNDER_WAY + 1] = {{0, at->y.first, at->y_hat.first, at->w.first, at->c.first}};
  for (unsigned i = 0; i < UNDER_WAY; i++) a[i + 1] = after(at, &a[i]);
  ZQ_TRY(submit_start(s, a));

  while (a->number < ZQ_MLDSA_MAX_ATTEMPTS) {
    bool accepted = false;
    *s->attempts = a->number + 1;
    ZQ_TRY(judge(s, a, &accepted));
    if (plan->job.starved) return abandon(s);
    if (accepted) return take_signature(s);
    for (unsigned i = 0; i < UNDER_WAY; i++) a[i] = a[i + 1];
    a[UNDER_WAY] = after(at, &a[UNDER_WAY]);
  }
  return ZQSIG_LOOP_LIMIT;
}

zqsig_status zq_mldsa_logic_sign(zqsig_accel *accel, const zq_mldsa_params *params,
                                 uint8_t *signature, const uint8_t *private_key,
                                 const zq_mldsa_message *message, const uint8_t *rnd,
                                 uint64_t *residency, uint32_t *attempts) {
  bool resident = false;
  ZQ_TRY(zq_mldsa_seek_resident(accel, params, private_key, true, residency, &resident));
  signer s = {.k = params->k,
              .l = params->l,
              .signature = signature,
              .private_key = resident ? NULL : private_key,
              .message = message,
              .rnd = rnd,
              .attempts = attempts};
  s.at = choose_layout(&s, accel, resident);
  if (resident) s.at.secrets = zq_resident_vectors(accel, params);
  return zq_mldsa_run_job(accel, params, s.at.slots, resident, sign_job, &s);
}
