#include "primitives.h"

#include <string.h>

#include "accel/commands512.h"
#include "accel/offload.h"
#include "bliss/offload.h"
#include "common/try.h"

enum { PART_SAMPLES = 256, PARTS_IN_JOB = 4 };

zqsig_status zq_array_ntt256(zqsig_accel *accel, int32_t *polys, size_t count, bool inverse) {
  return (inverse ? zq_offload_inverse_ntt : zq_offload_ntt)(accel, polys, count);
}

zqsig_status zq_array_ntt512(zqsig_accel *accel, int16_t *polys, size_t count, bool inverse) {
  for (size_t i = 0; i < count; i++) {
    ZQ_TRY((inverse ? zq_offload_bliss_inverse_ntt : zq_offload_bliss_ntt)(accel, polys + i * 512));
  }
  return ZQSIG_OK;
}

zqsig_status zq_array_multiply256(zqsig_accel *accel, int32_t *a, int32_t *b, size_t count) {
  ZQ_TRY(zq_offload_ntt(accel, a, count));
  ZQ_TRY(zq_offload_ntt(accel, b, count));
  for (size_t i = 0; i < count; i++) {
    ZQ_TRY(zq_offload_dot(accel, a + i * 256, a + i * 256, b + i * 256, 1));
  }
  return zq_offload_inverse_ntt(accel, a, count);
}

static zqsig_status multiply512(zq_job *job, int16_t *a, const int16_t *b) {
  enum { A = 0, B = ZQ_BLOCK_PAGES };
  const unsigned a_offset = zq_job_input(job, a, ZQ_BLOCK_BYTES);
  const unsigned b_offset = zq_job_input(job, b, ZQ_BLOCK_BYTES);
  zq_job_keep_secret(job);
  job->secret_output_bytes = ZQ_BLOCK_BYTES;
  zq_job_add(job, zq_load(zq_page(B), b_offset, ZQ_BLOCK_WORDS));
  zq_job_add(job, zq_load(zq_page(A), a_offset, ZQ_BLOCK_WORDS));
  zq_job_add(job, zq_transform512(B, B, false));
  zq_job_add_product512(job, A, A, B);
  zq_job_add(job, zq_store(ZQ_OUTPUT, zq_page(A), ZQ_BLOCK_WORDS));
  zq_job_add_finish(job, 0, 2 * ZQ_BLOCK_PAGES);
  zq_job_submit(job, false);
  const uint8_t *product = NULL;
  ZQ_TRY(zq_job_collect(job, ZQ_BLOCK_BYTES, &product));
  memcpy(a, product, ZQ_BLOCK_BYTES);
  return ZQSIG_OK;
}

zqsig_status zq_array_multiply512(zqsig_accel *accel, int16_t *a, int16_t *b, size_t count) {
  for (size_t i = 0; i < count; i++) {
    zq_job job;
    zqsig_status status = zq_job_begin512(&job, accel);
    if (status == ZQSIG_OK) status = multiply512(&job, a + i * 512, b + i * 512);
    ZQ_TRY(zq_job_end(&job, status));
  }
  return ZQSIG_OK;
}

zqsig_status zq_array_shake(zqsig_accel *accel, zqsig_hash_id function, uint8_t *out,
                            size_t out_bytes, const uint8_t *in, size_t in_bytes) {
  const unsigned chosen = accel->offload;
  accel->offload = ZQSIG_OFFLOAD_KECCAK;
  const zqsig_status status = zqsig_hash_digest(accel, function, out, out_bytes, in, in_bytes);
  accel->offload = chosen;
  return status;
}

zqsig_status zq_array_gauss(zqsig_accel *accel, unsigned level, const uint8_t *seed,
                            int16_t *samples, size_t parts) {
  if (parts > (size_t)UINT16_MAX + 1) return ZQSIG_BAD_ARGUMENT;
  for (size_t done = 0; done < parts; done += PARTS_IN_JOB) {
    const size_t now = parts - done < PARTS_IN_JOB ? parts - done : PARTS_IN_JOB;
    ZQ_TRY(
        zq_offload_gauss(accel, level, seed, (uint16_t)done, now, samples + done * PART_SAMPLES));
  }
  return ZQSIG_OK;
}
