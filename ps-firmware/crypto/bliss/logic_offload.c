#include "bliss/offload.h"

#include <string.h>

#include "accel/commands512.h"

enum { SEED_PAGES = 2, PART_BYTES = ZQ_GAUSS_PAGES * ZQ_PAGE_WORDS * ZQ_WORD_BYTES, MAX_PARTS = 4 };

static zqsig_status run_into(zq_job *job, unsigned pages, int16_t *out, size_t bytes) {
  const uint8_t *output = NULL;
  const zqsig_status status = zq_job_run(job, 0, pages, bytes, &output);
  if (status == ZQSIG_OK) memcpy(out, output, bytes);
  return zq_job_end(job, status);
}

static zqsig_status transform(zqsig_accel *accel, int16_t *poly, bool inverse) {
  zq_job job;
  const zqsig_status status = zq_job_begin512(&job, accel);
  if (status != ZQSIG_OK) return zq_job_end(&job, status);
  const unsigned offset = zq_job_input(&job, poly, ZQ_BLOCK_BYTES);
  zq_job_keep_secret(&job);
  zq_job_add(&job, zq_load(0, offset, ZQ_BLOCK_WORDS));
  zq_job_add(&job, zq_transform512(0, 0, inverse));
  zq_job_add(&job, zq_store(ZQ_OUTPUT, 0, ZQ_BLOCK_WORDS));
  return run_into(&job, ZQ_BLOCK_PAGES, poly, ZQ_BLOCK_BYTES);
}

zqsig_status zq_offload_bliss_ntt(zqsig_accel *accel, int16_t *poly) {
  return transform(accel, poly, false);
}

zqsig_status zq_offload_bliss_inverse_ntt(zqsig_accel *accel, int16_t *poly) {
  return transform(accel, poly, true);
}

zqsig_status zq_offload_gauss(zqsig_accel *accel, unsigned level, const uint8_t mask_seed[64],
                              uint16_t nonce, size_t parts, int16_t *samples) {
  if (parts == 0 || parts > MAX_PARTS || nonce + parts - 1 > UINT16_MAX) return ZQSIG_BAD_ARGUMENT;
  zq_job job;
  const zqsig_status status = zq_job_begin512(&job, accel);
  if (status != ZQSIG_OK) return zq_job_end(&job, status);
  const unsigned seed = zq_job_input(&job, mask_seed, ZQ_GAUSS_SEED_BYTES);
  zq_job_keep_secret(&job);
  for (unsigned page = 0; page < SEED_PAGES; page++) {
    zq_job_add(&job, zq_load(zq_page(page), seed, zq_words(ZQ_GAUSS_SEED_BYTES)));
  }
  unsigned page = SEED_PAGES;
  for (unsigned part = 0; part < parts; part++, page += ZQ_GAUSS_PAGES) {
    const unsigned words = zq_words(PART_BYTES);
    zq_job_add(&job, zq_gauss(page, level, 0, nonce, part));
    zq_job_add(&job, zq_store(ZQ_OUTPUT + part * words, zq_page(page), words));
  }
  return run_into(&job, page, samples, parts * PART_BYTES);
}
