/* BLISS signing in the logic, with the oracle's indices and the decisions here.
 *
 * Masks are drawn and multiplied by A two attempts ahead. The key is unpacked while the first are
 * drawn. An attempt's list answers its challenge, and then commits to the next attempt. */
#include "bliss/logic_plan.h"
#include "bliss/private_key.h"
#include "bliss/steps.h"
#include "common/build.h"
#include "common/bytes.h"
#include "common/try.h"

enum {
  INPUT_PAGE = 0,     /* two: f, g, the randomness and the settings */
  MASK_SEED_PAGE = 2, /* a copy for each sampler, and one for the coins */
  COINS_SEED_PAGE = 4,
  NONCE_PAGE = 5,
  VERDICT_PAGE = 6,
  TABLE_PAGE = 8,
  Y_PAGE = 12,       /* y1 and y2, for two attempts */
  PRODUCT_PAGE = 28, /* for two attempts */
  W_PAGE = 36,
  Z1_PAGE = 40,
  Z2_PAGE = 44,
  SECRET_PAGES = 48,
  PACKED_A_PAGE = ZQ_BLISS_STREAM_PAGE + 1 /* four */
};

/* At VERDICT_PAGE, and at the start of the output. */
typedef struct {
  zq_sums z1;
  zq_sums z2;
  uint64_t coins;
  uint64_t unused;
  zq_sums rounded_z2;
} verdict;

_Static_assert(sizeof(verdict) == ZQ_BLISS_ORACLE_OUTPUT, "the oracle's output follows it");
#define VERDICT_WORD(field) ((unsigned)(offsetof(verdict, field) / ZQ_WORD_BYTES))

typedef struct {
  zq_bliss_plan plan;
  const zq_bliss_key *key;
  const uint8_t *random;
  uint8_t *table; /* first in the input, with the other secrets */
  unsigned attempt;
  uint16_t indices[ZQ_BLISS_MAX_KAPPA];
} signer;

static unsigned y1_of(unsigned attempt) {
  return Y_PAGE + attempt % 2 * 2 * ZQ_BLOCK_PAGES;
}
static unsigned y2_of(unsigned attempt) {
  return y1_of(attempt) + ZQ_BLOCK_PAGES;
}
static unsigned product_of(unsigned attempt) {
  return PRODUCT_PAGE + attempt % 2 * ZQ_BLOCK_PAGES;
}

static void add_masks(signer *s, unsigned attempt) {
  for (unsigned part = 0; part < ZQ_BLISS_MASK_PARTS; part++) {
    zq_job_add(&s->plan.job, zq_gauss(y1_of(attempt) + part * ZQ_GAUSS_PAGES, s->plan.params->level,
                                      MASK_SEED_PAGE, attempt * ZQ_BLISS_MASK_PARTS, part));
  }
}

static void add_product(signer *s, unsigned attempt) {
  zq_job_add_product512(&s->plan.job, product_of(attempt), y1_of(attempt), ZQ_BLISS_A_PAGE);
}

static unsigned put_nonce(signer *s, unsigned attempt) {
  const uint16_t nonce = (uint16_t)(ZQ_BLISS_COINS_NONCE + attempt);
  return zq_job_input(&s->plan.job, &nonce, sizeof nonce);
}

/* w and the oracle, which notifies; and the coins, whose first bit is the sign of v. */
static void add_commitment(signer *s, unsigned attempt, unsigned nonce) {
  zq_job *job = &s->plan.job;
  const unsigned coins = zq_page(VERDICT_PAGE) + VERDICT_WORD(coins);
  zq_job_add(job, zq_combine(ZQ_FORMULA_COMMIT, W_PAGE, product_of(attempt)) |
                      ZQ_SET(COMBINE_B, y2_of(attempt)) | zq_bliss_rounding(s->plan.params));
  zq_job_add(job, zq_load(zq_page(NONCE_PAGE), nonce, 1));
  zq_job_add(job, zq_shake_in(zq_page(COINS_SEED_PAGE), ZQ_BLISS_MASK_SEED_BYTES, true, false));
  zq_job_add(job, zq_shake_in(zq_page(NONCE_PAGE), sizeof(uint16_t), false, true));
  zq_job_add(job, zq_shake_out(coins, sizeof(uint64_t)));
  zq_job_add_notifying(job, zq_bliss_add_oracle(&s->plan, W_PAGE));
  zq_job_add(job, zq_sparse_clear(coins));
}

/* The mask seed's input up to A, which the logic absorbs while A is being copied. */
static zqsig_status submit_secrets(signer *s) {
  zq_job *job = &s->plan.job;
  const zq_bliss_message *message = s->plan.message;
  const size_t secret_bytes = zq_bliss_secret_bytes(s->plan.params);
  const uint64_t settings = zq_bliss_settings(s->plan.params, message->hash, 0);
  unsigned table = 0;
  s->table = zq_job_reserve(job, ZQ_BLOCK_BYTES, &table);
  const unsigned input = zq_job_input(job, s->key->f, secret_bytes);
  (void)zq_job_input(job, s->key->g, secret_bytes);
  (void)zq_job_input(job, s->random, ZQSIG_BLISS_RANDOM_BYTES);
  const unsigned words = zq_job_input(job, &settings, sizeof settings) + 1 - input;
  zq_job_keep_secret(job);

  ZQ_TRY(zq_bliss_add_digest(&s->plan));
  zq_job_add(job, zq_load(zq_page(INPUT_PAGE), input, words));
  zq_job_add(job, zq_shake_in(zq_page(INPUT_PAGE), words * ZQ_WORD_BYTES, true, false));
  zq_job_add(job, zq_shake_in(zq_page(ZQ_BLISS_DIGEST_PAGE), (unsigned)message->digest_bytes, false,
                              false));
  zq_job_submit(job, false);
  return ZQSIG_OK;
}

static void submit_masks(signer *s) {
  enum { WORDS = ZQ_BLISS_PUBLIC_BYTES / ZQ_WORD_BYTES };
  zq_job *job = &s->plan.job;
  const unsigned a = zq_job_input(job, s->key->a, ZQ_BLISS_PUBLIC_BYTES);
  /* By pages, so that one is absorbed while the next is loaded. */
  for (unsigned done = 0; done < WORDS; done += ZQ_PAGE_WORDS) {
    const bool last = WORDS - done <= ZQ_PAGE_WORDS;
    const unsigned words = last ? WORDS - done : ZQ_PAGE_WORDS;
    const unsigned address = zq_page(PACKED_A_PAGE) + done;
    zq_job_add(job, zq_load(address, a + done, words));
    zq_job_add(job, zq_shake_in(address, words * ZQ_WORD_BYTES, false, last));
  }
  for (unsigned page = MASK_SEED_PAGE; page <= COINS_SEED_PAGE; page++) {
    zq_job_add(job, zq_shake_out(zq_page(page), ZQ_BLISS_MASK_SEED_BYTES));
  }
  add_masks(s, s->attempt);
  add_masks(s, s->attempt + 1);
  zq_job_submit(job, false);
}

static zqsig_status submit_first_product(signer *s) {
  unsigned a = 0;
  if (!zq_bliss_put_public(&s->plan, s->key->a, &a)) return ZQSIG_BAD_KEY;
  zq_job_add(&s->plan.job, zq_load(zq_page(ZQ_BLISS_A_PAGE), a, ZQ_BLOCK_WORDS));
  add_product(s, s->attempt);
  zq_job_submit(&s->plan.job, false);
  return ZQSIG_OK;
}

#define EACH_BYTE(value) (UINT32_C(0x01010101) * (value))

/* The four signed fields that end `group`, first to last, each as the low half of a byte. */
static ZQ_INLINE uint32_t spread(uint32_t group, unsigned bits) {
  const uint32_t field = (1U << bits) - 1;
  const uint32_t bytes = (group >> 3 * bits & field) | (group >> 2 * bits & field) << 8 |
                         (group >> bits & field) << 16 | (group & field) << 24;
  const uint32_t signs = bytes & EACH_BYTE(1U << (bits - 1));
  return bytes | signs << 1 | signs << (4 - bits);
}

static ZQ_INLINE uint32_t negated(uint32_t low_halves) {
  return (EACH_BYTE(0x10) - low_halves) & EACH_BYTE(0x0F);
}

static ZQ_INLINE void fill_table_from(uint8_t *table, const uint8_t *f, const uint8_t *g,
                                      unsigned bits) {
  uint32_t constant_term = 1;
  for (const uint8_t *const end = table + ZQ_BLISS_N; table != end; f += bits, g += bits) {
    /* Eight coefficients fill `bits` bytes. */
    const uint32_t fs = ((uint32_t)f[0] << 8 | f[1]) << 8 * (bits - 2) | f[bits - 1];
    const uint32_t gs = ((uint32_t)g[0] << 8 | g[1]) << 8 * (bits - 2) | g[bits - 1];
    ZQ_UNROLLED
    for (unsigned half = 2; half-- > 0; table += 4, constant_term = 0) {
      const uint32_t s1 = spread(fs >> 4 * bits * half, bits);
      const uint32_t s2 =
          (spread(gs >> 4 * bits * half, bits) << 1 & EACH_BYTE(0x0F)) | constant_term;
      zq_store32(table, negated(s1) | negated(s2) << 4);
      zq_store32(table + ZQ_BLISS_N, s1 | s2 << 4);
    }
  }
}

/* What the sparse command reads: -s and then s, with s1 = f and s2 = 2g + 1 in the halves of each
 * byte. Four coefficients go at a time, or the logic would wait for them. */
static void fill_table(const signer *s) {
  if (s->plan.params->secret_bits == 2) {
    fill_table_from(s->table, s->key->f, s->key->g, 2);
  } else {
    fill_table_from(s->table, s->key->f, s->key->g, 3);
  }
}

/* Loads run in order, and the notice waits for the nonce's: by then every secret has been read. */
static void submit_first_commitment(signer *s) {
  zq_job *job = &s->plan.job;
  fill_table(s);
  zq_job_publish(job, 0, ZQ_BLOCK_BYTES);
  const unsigned nonce = put_nonce(s, s->attempt);
  zq_job_add(job, zq_load(zq_page(TABLE_PAGE), 0, ZQ_BLOCK_WORDS));
  add_commitment(s, s->attempt, nonce);
  add_product(s, s->attempt + 1);
  zq_job_submit(job, false);
}

/* Notifies four times: early, for the CPU to be awake; the inner product; the last norm; and the
 * next attempt's oracle. */
static void submit_response(signer *s) {
  zq_job *job = &s->plan.job;
  const zq_bliss_params *params = s->plan.params;
  const unsigned attempt = s->attempt;
  const unsigned sums = zq_page(VERDICT_PAGE);
  for (unsigned i = 0; i < params->kappa; i++) {
    if (params->greedy) zq_job_add(job, zq_sparse(ZQ_TERM_MEASURE, TABLE_PAGE, s->indices[i]));
    zq_job_add(job,
               zq_sparse(params->greedy ? ZQ_TERM_GREEDY : ZQ_TERM_ADD, TABLE_PAGE, s->indices[i]));
  }
  zq_job_submit(job, false);

  const unsigned nonce = put_nonce(s, attempt + 1);
  zq_job_add(job, zq_combine(ZQ_FORMULA_RESPOND, Z1_PAGE, y1_of(attempt)) |
                      ZQ_SET(COMBINE_PART, 1) | ZQ_SET(COMBINE_BOUND, params->infinity_bound));
  zq_job_add(job, zq_take_sums(sums + VERDICT_WORD(z1)));
  zq_job_add_notifying(job, zq_store(ZQ_OUTPUT, sums, ZQ_SUMS_WORDS));
  zq_job_add(job,
             zq_combine(ZQ_FORMULA_RESPOND, Z2_PAGE, y2_of(attempt)) | ZQ_SET(COMBINE_PART, 2));
  zq_job_add(job, zq_take_sums(sums + VERDICT_WORD(z2)));
  zq_job_add_notifying(job, zq_store(ZQ_OUTPUT, sums, VERDICT_WORD(unused)));
  zq_job_add(job, zq_combine(ZQ_FORMULA_HINT, Z2_PAGE, product_of(attempt)) |
                      ZQ_SET(COMBINE_B, W_PAGE) | ZQ_SET(COMBINE_PART, 2) |
                      zq_bliss_rounding(params));
  zq_job_add(job, zq_take_sums(sums + VERDICT_WORD(rounded_z2)));
  zq_job_add_notifying(job, zq_store(ZQ_OUTPUT + VERDICT_WORD(rounded_z2),
                                     sums + VERDICT_WORD(rounded_z2), ZQ_SUMS_WORDS));
  add_commitment(s, attempt + 1, nonce);
  add_masks(s, attempt + 2);
  add_product(s, attempt + 2);
  zq_job_submit(job, false);
}

static zqsig_status run_attempt(signer *s, bool *accepted) {
  zq_job *job = &s->plan.job;
  const zq_bliss_params *params = s->plan.params;
  ZQ_TRY(zq_job_take_notice(job));
  if (!zq_bliss_finish_oracle(&s->plan, s->indices)) return ZQSIG_LOOP_LIMIT;
  submit_response(s);
  zq_job_wipe_input(job, 0); /* here, where there is time to spare */

  ZQ_TRY(zq_job_take_notice(job));
  ZQ_TRY(zq_job_take_notice(job));
  const verdict *found = zq_job_output(job, 0, sizeof *found);
  const int32_t inner = (int32_t)((uint32_t)found->z1.zv + (uint32_t)found->z2.zv);
  *accepted = zq_bliss_accepts(params, found->z1.vv + found->z2.vv, inner, found->coins);

  ZQ_TRY(zq_job_take_notice(job));
  found = zq_job_output(job, 0, sizeof *found);
  *accepted = *accepted && zq_bliss_sums_are_short(params, &found->z1, &found->rounded_z2);
  return ZQSIG_OK;
}

/* *signature_bytes is 0 if the encoding is too long. */
static zqsig_status release(signer *s, uint8_t *signature, size_t *signature_bytes) {
  zq_job *job = &s->plan.job;
  zq_job_add_notifying(
      job, zq_store(ZQ_OUTPUT + zq_words(ZQ_BLISS_Z_OUTPUT), zq_page(Z1_PAGE), 2 * ZQ_BLOCK_WORDS));
  zq_job_submit(job, true);
  zq_job_add_finish(job, 0, SECRET_PAGES);
  zq_job_submit(job, false);

  ZQ_TRY(zq_job_take_notice(job));
  const int16_t *z1 = zq_job_output(job, ZQ_BLISS_Z_OUTPUT, (size_t)2 * ZQ_BLOCK_BYTES);
  *signature_bytes = zq_bliss_encode(s->plan.params, signature, z1, z1 + ZQ_BLISS_N, s->indices);
  job->secret_output_bytes = *signature_bytes == 0
                                 ? ZQ_BLISS_Z_OUTPUT + 2 * ZQ_BLOCK_BYTES
                                 : ZQ_BLISS_ORACLE_OUTPUT + zq_bliss_oracle_bytes(&s->plan);
  return zq_job_collect(job, 0, NULL);
}

static zqsig_status sign_job(signer *s, uint8_t *signature, size_t *signature_bytes) {
  ZQ_TRY(submit_secrets(s));
  submit_masks(s);
  ZQ_TRY(submit_first_product(s));
  /* Only now, while the logic works; nothing of the key has left it. */
  if (!zq_bliss_is_well_formed(s->plan.params, s->key)) return ZQSIG_BAD_KEY;
  submit_first_commitment(s);
  while (s->attempt < ZQ_BLISS_MAX_ATTEMPTS) {
    bool accepted = false;
    ZQ_TRY(run_attempt(s, &accepted));
    s->attempt++;
    if (accepted) return release(s, signature, signature_bytes);
  }
  return ZQSIG_LOOP_LIMIT;
}

zqsig_status zq_bliss_logic_sign(zqsig_accel *accel, const zq_bliss_params *params,
                                 uint8_t *signature, size_t *signature_bytes,
                                 const zq_bliss_key *key, const zq_bliss_message *message,
                                 const uint8_t *random, uint32_t *attempts) {
  signer s = {.plan = {.params = params, .message = message}, .key = key, .random = random};
  zqsig_status status = ZQSIG_OK;
  *signature_bytes = 0;
  /* A second job takes up where an encoding did not fit, which practically never happens. */
  while (status == ZQSIG_OK && *signature_bytes == 0) {
    status = zq_job_begin512(&s.plan.job, accel);
    if (status == ZQSIG_OK) status = sign_job(&s, signature, signature_bytes);
    status = zq_job_end(&s.plan.job, status);
  }
  *attempts = s.attempt;
  return status;
}
