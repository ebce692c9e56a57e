/* What the command lists of key generation, signing and verification have in common.
 *
 * The scoreboard makes any order correct. The order decides the speed, because each unit takes its
 * commands in turn: each should find them in the order in which their operands become ready. */
#ifndef ZQ_MLDSA_LOGIC_PLAN_H
#define ZQ_MLDSA_LOGIC_PLAN_H

#include "accel/job.h"
#include "mldsa/logic.h"

/* Work uses the lowest slots and pages, secrets first, since a wipe starts from 0 and takes its
 * time. The prepared key lies above all of it. */
enum {
  ZQ_MATRIX_SLOT = 104,
  ZQ_RESIDENT_MATRIX_SLOT = 160,
  ZQ_RESIDENT_VECTOR_SLOT = 216, /* k rows of t1; or k from each step of a private key */

  /* Units that read one page take turns, so each sampler has its own copy of a seed. */
  ZQ_RHO_PAGE = 112, /* and the next */
  ZQ_TR_PAGE = 114,
  ZQ_MU_PAGE = 115,
  ZQ_MESSAGE_PAGE = 116, /* four */
  ZQ_RESIDENT_TR_PAGE = 126,
  ZQ_RESIDENT_K_PAGE = 127
};

typedef struct {
  zq_job job;
  const zq_mldsa_params *params;
  /* A sample takes a fixed amount of SHAKE output: first enough nearly always; and if the job
   * starves, when it is run again, at least what FIPS 204 asks for before giving up. */
  bool generous;
  unsigned sampler_cycles[2]; /* given to each so far, to keep them level */
  unsigned matrix;            /* the slot of A[0][0]; rows follow one another */
  unsigned s_format;
  unsigned z_format;
  unsigned w1_format;
  unsigned w_split;
} zq_mldsa_plan;

/* Builds and runs a job's lists. Its outputs count only if the job did not starve. */
typedef zqsig_status zq_mldsa_job(zq_mldsa_plan *plan, void *arguments);

zqsig_status zq_mldsa_run_job(zqsig_accel *accel, const zq_mldsa_params *params, zq_mldsa_job *job,
                              void *arguments);

static inline void zq_plan_add(zq_mldsa_plan *plan, zq_command command) {
  zq_job_add(&plan->job, command);
}

/* Loads rho for the samplers. */
void zq_plan_rho(zq_mldsa_plan *plan, unsigned offset);

/* These take the seed's address for sampler 0; sampler 1 finds its copy a page later. */
void zq_plan_matrix_entry(zq_mldsa_plan *plan, unsigned rho, unsigned row, unsigned column);
void zq_plan_matrix_row(zq_mldsa_plan *plan, unsigned rho, unsigned row);
void zq_plan_secret(zq_mldsa_plan *plan, unsigned target, unsigned seed, unsigned nonce);
void zq_plan_mask(zq_mldsa_plan *plan, unsigned target, unsigned seed, unsigned nonce);

void zq_plan_challenge(zq_mldsa_plan *plan, unsigned target, unsigned seed);

/* target = the row of A times `vector`, added to the accumulator unless `new_sum`. */
void zq_plan_row_product(zq_mldsa_plan *plan, unsigned target, unsigned row, unsigned vector,
                         bool new_sum);

/* Copies mu or M' into the input, and returns its offset. */
unsigned zq_plan_put_message(zq_mldsa_plan *plan, const zq_mldsa_message *message);

/* Brings mu to ZQ_MU_PAGE. `tr` is an address, and is not read when mu is given. */
void zq_plan_mu(zq_mldsa_plan *plan, const zq_mldsa_message *message, unsigned offset, unsigned tr);

/* One row of a public key at `offset`: t1, transformed, into `target`; and if `tr` is not 0, a
 * step of the key's hash, which the last row leaves there. Uses ZQ_PUBLIC_KEY_PAGES from page 0. */
enum { ZQ_PUBLIC_KEY_PAGES = 1 + 2 * ZQ_MLDSA_MAX_K };
void zq_plan_public_row(zq_mldsa_plan *plan, unsigned target, unsigned offset, unsigned row,
                        unsigned tr);

/* One row of a private key at `offset`, in two steps, through ZQ_PRIVATE_KEY_PAGES from page 0 and
 * the slot `s2`, which must last from the first step to the second.
 * 1: target = NTT(s1 + 1024 * s2). Times c, that gives c * s1 and c * s2 in one transform.
 * 2: target = NTT(t0 - s2). Times c, that is what the hints are about. */
enum { ZQ_PRIVATE_KEY_PAGES = 8 };
void zq_plan_secrets_row(zq_mldsa_plan *plan, unsigned target, unsigned s2, unsigned offset,
                         unsigned row);
void zq_plan_t0_row(zq_mldsa_plan *plan, unsigned target, unsigned s2, unsigned offset,
                    unsigned row);

#endif
