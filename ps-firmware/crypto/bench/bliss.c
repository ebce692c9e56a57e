#include "bench/bliss.h"
#include "accel/offload.h"

#include "bliss/keygen.h"
#include "bliss/mask.h"
#include "bliss/n_kappa.h"
#include "bliss/ring.h"
#include "bliss/rounding.h"
#include "bliss/sampler.h"
#include "bliss/sparse.h"
#include "bliss/steps.h"
#include "common/build.h"
#include "common/try.h"

typedef struct {
  int16_t in[2 * ZQ_BLISS_N];
  union {
    int16_t polys[2 * ZQ_BLISS_N];
    uint8_t bytes[4 * ZQ_BLISS_N];
    zq_bliss_mask_scratch mask;
    zq_bliss_n_kappa_scratch n_kappa;
  } out;
  zq_random_bits bits;
  uint8_t seed[ZQ_BLISS_MASK_SEED_BYTES];
  uint16_t indices[ZQ_BLISS_MAX_KAPPA];
  size_t signature_bytes;
} bench_memory;

_Static_assert(sizeof(bench_memory) <= (size_t)ZQ_BLISS_SIGN_POLYS * ZQ_BLISS_POLY_BYTES, "fits");

static zqsig_status open_job(zq_bliss_job *job, const zqsig_bliss *bliss,
                             zq_bliss_primitive primitive) {
  ZQ_TRY(zq_bliss_open_job(job, bliss, ZQ_BLISS_SIGN_POLYS));
  const bool clashes = job->sampler != NULL && ZQ_OFFLOADS(job->accel, ZQSIG_OFFLOAD_GAUSS);
  return (unsigned)primitive > ZQ_BLISS_BENCH_KECCAK || clashes ? ZQSIG_BAD_ARGUMENT : ZQSIG_OK;
}

static zqsig_status encode(const zq_bliss_params *params, bench_memory *memory) {
  memory->signature_bytes = zq_bliss_encode(params, memory->out.bytes, memory->in,
                                            memory->in + ZQ_BLISS_N, memory->indices);
  return memory->signature_bytes != 0 ? ZQSIG_OK : ZQSIG_LOOP_LIMIT;
}

/* z is distributed like a mask. A random offset stands for u in the rounding of z2. */
static zqsig_status prepare_signature(const zq_bliss_job *job, bench_memory *memory) {
  const unsigned d = job->params->d;
  int16_t *const z2 = memory->in + ZQ_BLISS_N;
  for (uint32_t attempt = 0; attempt < ZQ_BLISS_MAX_ATTEMPTS; attempt++) {
    ZQ_TRY(zq_bliss_mask(job, memory->in, memory->seed, attempt, &memory->out.mask));
    for (size_t j = 0; j < ZQ_BLISS_N; j++) {
      z2[j] = (int16_t)((z2[j] + (int32_t)zq_random_field(&memory->bits, d)) >> d);
    }
    if (zq_bliss_is_short(job->params, memory->in, z2)) {
      return encode(job->params, memory);
    }
  }
  return ZQSIG_LOOP_LIMIT;
}

static void prepare_secret(const zq_bliss_params *params, bench_memory *memory) {
  int16_t *const s2 = memory->in + ZQ_BLISS_N;
  zq_bliss_sample_secret(params, memory->in, &memory->bits);
  zq_bliss_sample_secret(params, s2, &memory->bits);
  for (size_t j = 0; j < ZQ_BLISS_N; j++) {
    s2[j] = (int16_t)(2 * s2[j]);
  }
  s2[0] = (int16_t)(s2[0] + 1);
}

zqsig_status zq_bliss_bench_prepare(const zqsig_bliss *bliss, zq_bliss_primitive primitive,
                                    const uint8_t seed[ZQSIG_BLISS_SEED_BYTES]) {
  zq_bliss_job job;
  ZQ_TRY(open_job(&job, bliss, primitive));
  bench_memory *const memory = job.workspace;
  zqsig_sponge *const sponge = &memory->bits.sponge;
  zq_shake256_start(sponge, job.accel);
  zq_sponge_absorb(sponge, seed, ZQSIG_BLISS_SEED_BYTES);
  ZQ_TRY(zq_sponge_squeeze(sponge, memory->seed, sizeof memory->seed));
  ZQ_TRY(zq_sponge_squeeze(sponge, memory->out.bytes, 2 * ZQ_SHAKE256_RATE - sizeof memory->seed));
  if (!zq_bliss_indices(job.params, memory->indices, memory->out.bytes, ZQ_SHAKE256_RATE)) {
    return ZQSIG_LOOP_LIMIT;
  }
  zq_random_start(&memory->bits);

  if (primitive == ZQ_BLISS_BENCH_HUFFMAN_ENCODE || primitive == ZQ_BLISS_BENCH_HUFFMAN_DECODE) {
    ZQ_TRY(prepare_signature(&job, memory));
  } else if (primitive != ZQ_BLISS_BENCH_GAUSS_1024 && primitive != ZQ_BLISS_BENCH_KECCAK) {
    prepare_secret(job.params, memory);
  }
  if (primitive == ZQ_BLISS_BENCH_INVERSION || primitive == ZQ_BLISS_BENCH_N_KAPPA) {
    ZQ_TRY(zq_bliss_ntt(&job, memory->in));
    ZQ_TRY(zq_bliss_ntt(&job, memory->in + ZQ_BLISS_N));
  }
  return zq_sponge_status(sponge);
}

static zqsig_status sample(const zq_bliss_job *job, bench_memory *memory, uint32_t *random_bits) {
  zq_bliss_mask_scratch *const scratch = &memory->out.mask;
  if (job->sampler == NULL || ZQ_OFFLOADS(job->accel, ZQSIG_OFFLOAD_GAUSS)) {
    *random_bits = job->sampler == NULL ? 2 * ZQ_BLISS_N * 8 * ZQ_GAUSS_SAMPLE_BYTES : 0;
    return zq_bliss_mask(job, memory->in, memory->seed, 0, scratch);
  }
  int16_t *samples = memory->in;
  for (uint32_t part = 0; part < ZQ_BLISS_MASK_PARTS; part++, samples += ZQ_BLISS_PART_SAMPLES) {
    ZQ_TRY(zq_bliss_mask_part(job, samples, memory->seed, part, scratch));
    *random_bits += zq_random_bits_used(&scratch->bits);
  }
  return ZQSIG_OK;
}

zqsig_status zq_bliss_bench_run(const zqsig_bliss *bliss, zq_bliss_primitive primitive,
                                uint32_t *random_bits) {
  zq_bliss_job job;
  ZQ_TRY(open_job(&job, bliss, primitive));
  bench_memory *const memory = job.workspace;
  int32_t n_kappa = 0;
  *random_bits = 0;
  switch (primitive) {
    case ZQ_BLISS_BENCH_GAUSS_1024:
      return sample(&job, memory, random_bits);
    case ZQ_BLISS_BENCH_NTT:
      return zq_bliss_ntt(&job, memory->in);
    case ZQ_BLISS_BENCH_INVERSE_NTT:
      return zq_bliss_inverse_ntt(&job, memory->in);
    case ZQ_BLISS_BENCH_INVERSION:
      (void)zq_bliss_invert(memory->out.polys, memory->in); /* a failure takes the same time */
      return ZQSIG_OK;
    case ZQ_BLISS_BENCH_SPARSE_PRODUCT:
      zq_bliss_sparse_product(&job, memory->out.polys, memory->in, memory->indices);
      return ZQSIG_OK;
    case ZQ_BLISS_BENCH_N_KAPPA:
      return zq_bliss_n_kappa(&job, &n_kappa, memory->in, &memory->out.n_kappa);
    case ZQ_BLISS_BENCH_HUFFMAN_ENCODE:
      return encode(job.params, memory);
    case ZQ_BLISS_BENCH_HUFFMAN_DECODE:
      return zq_bliss_decode(job.params, memory->in, memory->in + ZQ_BLISS_N, memory->indices,
                             memory->out.bytes, memory->signature_bytes)
                 ? ZQSIG_OK
                 : ZQSIG_INVALID_SIGNATURE;
    default:
      return zq_sponge_squeeze(&memory->bits.sponge, memory->out.bytes, ZQ_SHAKE256_RATE);
  }
}

size_t zq_bliss_bench_table_bytes(const zqsig_bliss *bliss) {
  const zq_bliss_params *const params = zq_bliss_find_params(bliss->set);
  if (params == NULL) {
    return 0;
  }
  return bliss->sampler != NULL ? bliss->sampler->table_bytes(params->level)
                                : sizeof(uint64_t) * zq_gauss_table_of(params->level)->count;
}
