#include "newhope/poly.h"

#include "common/bytes.h"
#include "newhope/backend.h"
#include "newhope/poly_tables.h"

#define RING (&zq_kem_ring_12289)

static bool is_large(const zq_kem_job *job) {
  return job->params->coefficients == 1024;
}

/* The low 10 bits of `index`, backwards. For n = 512, give twice the index. */
static inline size_t reversed(size_t index) {
  return (size_t)zq_newhope_reversed[index & 31] << 5 | zq_newhope_reversed[index >> 5 & 31];
}

/* Value k is at gamma^(2 k + 1), and gamma is an odd power of the transform's own root. */
typedef struct {
  size_t index; /* as `reversed` takes it */
  size_t step;
} walk;

static inline walk walk_from(const zq_kem_job *job, size_t first) {
  const size_t power = ZQ_NEWHOPE_GAMMA_POWER_512;
  return is_large(job) ? (walk){first, 1} : (walk){power * (2 * first + 1) - 1, 2 * power};
}

static ZQ_INLINE void scatter(int16_t *poly, const int16_t *run, walk at) {
  for (size_t i = 0; i < ZQ_KEM_RUN; i++, at.index += at.step) {
    poly[reversed(at.index)] = run[i];
  }
}

void zq_newhope_scatter(const zq_kem_job *job, int16_t *transform, const int16_t *run,
                        size_t first) {
  scatter(transform, run, walk_from(job, first));
}

void zq_newhope_gather(const zq_kem_job *job, int16_t *run, const int16_t *transform,
                       size_t first) {
  walk at = walk_from(job, first);
  for (size_t i = 0; i < ZQ_KEM_RUN; i++, at.index += at.step) {
    run[i] = transform[reversed(at.index)];
  }
}

void zq_newhope_multiply(const zq_kem_job *job, int16_t *a, const int16_t *b) {
  if (ZQ_KEM_IN_ASSEMBLY(job)) {
    zq_ntt12289_multiply(a, b, ZQ_KEM_RUN);
    return;
  }
  for (size_t i = 0; i < ZQ_KEM_RUN; i++) {
    a[i] = (int16_t)zq_kem_times(a[i] * b[i], RING->q_inverse, ZQ_NEWHOPE_Q);
  }
  zq_kem_scale(RING, a, ZQ_KEM_RUN, RING->unscale);
}

void zq_newhope_inverse_ntt(const zq_kem_job *job, int16_t *poly) {
  if (ZQ_KEM_IN_ASSEMBLY(job)) {
    (is_large(job) ? zq_ntt12289_inverse_1024 : zq_ntt12289_inverse_512)(poly);
    return;
  }
  const size_t n = job->params->coefficients;
  zq_kem_backward(RING, poly, n, zq_newhope_twiddles, 1);
  zq_kem_scale(RING, poly, n,
               is_large(job) ? ZQ_NEWHOPE_INVERSE_SCALE_1024 : ZQ_NEWHOPE_INVERSE_SCALE_512);
}

void zq_newhope_sample_public(zq_kem_job *job, int16_t *run, const uint8_t *seed, size_t first) {
  const uint8_t *const block = job->scratch->block;
  zq_kem_expand(job, ZQ_KEM_SHAKE128, seed, first / ZQ_KEM_RUN, ZQ_KEM_NO_BYTE);
  for (size_t kept = 0, index = 0; kept < ZQ_KEM_RUN && zq_kem_next_block(job, index); index++) {
    for (size_t at = 0; at < ZQ_SHAKE128_RATE && kept < ZQ_KEM_RUN; at += 2) {
      const int32_t candidate = block[at] | block[at + 1] << 8;
      if (candidate < 5 * ZQ_NEWHOPE_Q) {
        run[kept++] = (int16_t)(candidate - (candidate >> 15) * 3 * ZQ_NEWHOPE_Q); /* to fit */
      }
    }
  }
}

/* Each is the number of ones in a byte, less that in the next. */
void zq_newhope_sample_noise(zq_kem_job *job, int16_t *run, size_t nonce, size_t first) {
  uint8_t *const block = job->scratch->block;
  zq_kem_expand(job, ZQ_KEM_SHAKE256, job->scratch->derived.noise_seed, nonce, first / ZQ_KEM_RUN);
  zq_kem_squeeze(job, block, (size_t)2 * ZQ_KEM_RUN);
  for (size_t i = 0; i < ZQ_KEM_RUN; i += 2) {
    uint32_t ones = zq_load32(block + 2 * i) ^ 0xFF00FF00; /* -ones(b) = ones(~b) - 8 */
    ones -= ones >> 1 & 0x55555555;
    ones = (ones & 0x33333333) + (ones >> 2 & 0x33333333);
    ones = (ones + (ones >> 4)) & 0x0F0F0F0F;
    ones += ones >> 8;
    run[i] = (int16_t)((int32_t)(ones & 0xFF) - 8);
    run[i + 1] = (int16_t)((int32_t)(ones >> 16 & 0xFF) - 8);
  }
}

/* The scheme takes the samples as coefficients in bit-reversed order. */
void zq_newhope_sample_transform(zq_kem_job *job, int16_t *transform, int16_t *run, size_t nonce) {
  const size_t n = job->params->coefficients;
  const size_t step = is_large(job) ? 1 : 2;
  for (size_t first = 0; first < n; first += ZQ_KEM_RUN) {
    zq_newhope_sample_noise(job, run, nonce, first);
    scatter(transform, run, (walk){first * step, step});
  }
  if (ZQ_KEM_IN_ASSEMBLY(job)) {
    (is_large(job) ? zq_ntt12289_forward_1024 : zq_ntt12289_forward_512)(transform);
  } else {
    zq_kem_forward(RING, transform, n, zq_newhope_twiddles, 1);
  }
}
