#include "bench/mldsa.h"
#include "accel/offload.h"

#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/api_checks.h"
#include "mldsa/portable_sample.h"
#include "mldsa/tuned.h"

typedef struct {
  zqsig_sponge sponge;
  uint8_t seed[ZQ_MLDSA_SECRET_SEED_BYTES];
  zq_poly a, b;
} operands;

/* The job has a matrix of one column, so that a row is an entry. */
static zqsig_status open_job(zq_mldsa_job *job, zq_mldsa_params *narrow, const zqsig_mldsa *mldsa,
                             zq_mldsa_primitive primitive) {
  ZQ_TRY(zq_mldsa_open_job(job, mldsa));
  if ((unsigned)primitive > ZQ_MLDSA_BENCH_KECCAK) {
    return ZQSIG_BAD_ARGUMENT;
  }
  *narrow = *job->params;
  narrow->l = 1;
  job->params = narrow;
  return zq_mldsa_check_memory(mldsa->workspace, mldsa->workspace_bytes, sizeof(operands));
}

static zqsig_status matrix_entry(const zq_mldsa_job *job, zq_poly *poly, size_t row) {
  operands *const o = job->workspace;
  return ZQ_IS_PORTABLE(job) ? zq_sample_matrix_row(job, poly, o->seed, row)
                             : zq_tuned_matrix_row(job, &o->sponge, poly, o->seed, row);
}

zqsig_status zq_mldsa_bench_prepare(const zqsig_mldsa *mldsa, zq_mldsa_primitive primitive,
                                    const uint8_t seed[ZQSIG_MLDSA_SEED_BYTES]) {
  zq_mldsa_job job;
  zq_mldsa_params narrow;
  ZQ_TRY(open_job(&job, &narrow, mldsa, primitive));
  operands *const o = job.workspace;
  ZQ_TRY(zq_shake256(zq_mldsa_hasher(&job), o->seed, sizeof o->seed, seed, ZQSIG_MLDSA_SEED_BYTES));
  ZQ_TRY(matrix_entry(&job, &o->a, 0));
  ZQ_TRY(matrix_entry(&job, &o->b, 1));
  zq_shake256_start(&o->sponge, zq_mldsa_hasher(&job));
  zq_sponge_absorb(&o->sponge, o->seed, sizeof o->seed);
  return zq_sponge_squeeze(&o->sponge, NULL, 0);
}

static zqsig_status run_portable(const zq_mldsa_job *job, zq_mldsa_primitive primitive) {
  operands *const o = job->workspace;
  switch (primitive) {
    case ZQ_MLDSA_BENCH_NTT:
      return zq_ring_ntt(job->accel, &o->a, 1);
    case ZQ_MLDSA_BENCH_INVERSE_NTT:
      zq_ring_inverse(o->a.at);
      return ZQSIG_OK;
    case ZQ_MLDSA_BENCH_POINTWISE:
      zq_ring_dot(o->a.at, o->a.at, o->b.at, 1);
      return ZQSIG_OK;
    case ZQ_MLDSA_BENCH_MASK:
      return zq_sample_mask(job, &o->a, o->seed, 0);
    default:
      return zq_sample_challenge(job, &o->a, o->seed);
  }
}

static zqsig_status run_tuned(const zq_mldsa_job *job, zq_mldsa_primitive primitive) {
  operands *const o = job->workspace;
  switch (primitive) {
    case ZQ_MLDSA_BENCH_NTT:
      return zq_tuned_ntt(job->accel, &o->a, 1, ZQ_SECRET);
    case ZQ_MLDSA_BENCH_INVERSE_NTT:
      return zq_tuned_inverse(job->accel, &o->a, ZQ_SECRET);
    case ZQ_MLDSA_BENCH_POINTWISE:
      zq_tuned_dot(&o->a, &o->a, &o->b, 1, ZQ_SECRET);
      return ZQSIG_OK;
    case ZQ_MLDSA_BENCH_MASK:
      return zq_tuned_mask(job, &o->sponge, &o->a, &o->b, o->seed, 0);
    default:
      return zq_tuned_challenge(&o->sponge, job->accel, &o->a, o->seed,
                                job->params->challenge_bytes, job->params->tau);
  }
}

zqsig_status zq_mldsa_bench_run(const zqsig_mldsa *mldsa, zq_mldsa_primitive primitive) {
  zq_mldsa_job job;
  zq_mldsa_params narrow;
  ZQ_TRY(open_job(&job, &narrow, mldsa, primitive));
  operands *const o = job.workspace;
  if (primitive == ZQ_MLDSA_BENCH_KECCAK) {
    return zq_sponge_squeeze(&o->sponge, (uint8_t *)&o->a, ZQ_SHAKE256_RATE);
  }
  if (primitive == ZQ_MLDSA_BENCH_MATRIX_ENTRY) {
    return matrix_entry(&job, &o->a, 0);
  }
  if (primitive == ZQ_MLDSA_BENCH_INVERSE_NTT && ZQ_OFFLOADS(job.accel, ZQSIG_OFFLOAD_NTT)) {
    return zq_offload_inverse_ntt(job.accel, o->a.at, 1);
  }
  if (primitive == ZQ_MLDSA_BENCH_POINTWISE && ZQ_OFFLOADS(job.accel, ZQSIG_OFFLOAD_NTT)) {
    return zq_offload_dot(job.accel, o->a.at, o->a.at, o->b.at, 1);
  }
  return ZQ_IS_PORTABLE(&job) ? run_portable(&job, primitive) : run_tuned(&job, primitive);
}
