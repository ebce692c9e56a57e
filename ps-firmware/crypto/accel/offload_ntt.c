/* Transforms and pointwise products in the logic. Polynomials travel in the format mod_q. */
#include <string.h>

#include "accel/job.h"
#include "accel/offload.h"
#include "common/secret.h"

enum {
  N = 256,
  Q = 8380417,
  POLY_BYTES = 3 * N,
  POLY_WORDS = POLY_BYTES / ZQ_WORD_BYTES,
  POLY_PAGES = POLY_WORDS / ZQ_PAGE_WORDS,
  POLYS_IN_JOB = 8
};

/* Any int32_t to [0, q). */
static uint32_t canonical(int32_t value) {
  const int32_t quotient = ((value >> 22) + 1) >> 1;
  const int32_t near_zero = (int32_t)((uint32_t)value - (uint32_t)quotient * Q);
  return (uint32_t)(near_zero + (zq_negative_mask(near_zero) & Q));
}

/* Returns the offset of the first. */
static unsigned put_polys(zq_job *job, const int32_t *polys, unsigned count) {
  unsigned offset = 0;
  uint32_t *words = zq_job_reserve(job, (size_t)count * POLY_BYTES, &offset);
  for (const int32_t *end = polys + (size_t)count * N; polys < end; polys += 4, words += 3) {
    const uint32_t second = canonical(polys[1]);
    const uint32_t third = canonical(polys[2]);
    const uint32_t packed[3] = {canonical(polys[0]) | second << 24, second >> 8 | third << 16,
                                third >> 16 | canonical(polys[3]) << 8};
    memcpy(words, packed, sizeof packed);
  }
  zq_job_keep_secret(job);
  return offset;
}

static void take_polys(int32_t *polys, const uint32_t *words, unsigned count) {
  enum { FIELD = 0xFFFFFF };
  for (const int32_t *end = polys + (size_t)count * N; polys < end; polys += 4, words += 3) {
    uint32_t packed[3];
    memcpy(packed, words, sizeof packed);
    polys[0] = (int32_t)(packed[0] & FIELD);
    polys[1] = (int32_t)((packed[0] >> 24 | packed[1] << 8) & FIELD);
    polys[2] = (int32_t)((packed[1] >> 16 | packed[2] << 16) & FIELD);
    polys[3] = (int32_t)(packed[2] >> 8);
  }
}

/* Slot i passes through the byte RAM at i * POLY_WORDS. */
static void add_fetch(zq_job *job, unsigned slot, unsigned offset) {
  zq_job_add(job, zq_load(slot * POLY_WORDS, offset, POLY_WORDS));
  zq_job_add(job, zq_unpack(slot, ZQ_FORMAT_MOD_Q, slot * POLY_WORDS, POLY_WORDS));
}

static void add_return(zq_job *job, unsigned slot) {
  zq_job_add(job, zq_split(slot, ZQ_SPLIT_NONE) |
                      zq_pack(ZQ_RESULT_SUM, ZQ_FORMAT_MOD_Q, slot * POLY_WORDS));
  zq_job_add(job, zq_store(ZQ_OUTPUT + slot * POLY_WORDS, slot * POLY_WORDS, POLY_WORDS));
}

static zqsig_status run_into(zq_job *job, unsigned slots, int32_t *polys, unsigned count) {
  const uint8_t *bytes = NULL;
  const zqsig_status status =
      zq_job_run(job, slots, slots * POLY_PAGES, (size_t)count * POLY_BYTES, &bytes);
  if (status == ZQSIG_OK) take_polys(polys, (const void *)bytes, count);
  return zq_job_end(job, status);
}

static zqsig_status transform(zqsig_accel *accel, int32_t *polys, size_t count, bool inverse) {
  zqsig_status status = ZQSIG_OK;
  for (size_t done = 0; done < count && status == ZQSIG_OK; done += POLYS_IN_JOB) {
    const unsigned now = count - done < POLYS_IN_JOB ? (unsigned)(count - done) : POLYS_IN_JOB;
    zq_job job;
    status = zq_job_begin(&job, accel);
    if (status != ZQSIG_OK) return zq_job_end(&job, status);
    const unsigned offset = put_polys(&job, polys + done * N, now);
    for (unsigned slot = 0; slot < now; slot++) {
      add_fetch(&job, slot, offset + slot * POLY_WORDS);
      zq_job_add(&job, inverse ? zq_transform_back(slot, slot) : zq_transform(slot, slot));
      add_return(&job, slot);
    }
    status = run_into(&job, now, polys + done * N, now);
  }
  return status;
}

zqsig_status zq_offload_ntt(zqsig_accel *accel, int32_t *polys, size_t count) {
  return transform(accel, polys, count, false);
}

zqsig_status zq_offload_inverse_ntt(zqsig_accel *accel, int32_t *polys, size_t count) {
  return transform(accel, polys, count, true);
}

zqsig_status zq_offload_dot(zqsig_accel *accel, int32_t *sum, const int32_t *a, const int32_t *b,
                            size_t count) {
  if (count == 0 || count > POLYS_IN_JOB) return ZQSIG_BAD_ARGUMENT;
  const unsigned terms = (unsigned)count;
  zq_job job;
  const zqsig_status status = zq_job_begin(&job, accel);
  if (status != ZQSIG_OK) return zq_job_end(&job, status);
  const unsigned a_offset = put_polys(&job, a, terms);
  const unsigned b_offset = put_polys(&job, b, terms);
  for (unsigned i = 0; i < terms; i++) {
    add_fetch(&job, 2 * i, a_offset + i * POLY_WORDS);
    add_fetch(&job, 2 * i + 1, b_offset + i * POLY_WORDS);
    zq_job_add(&job, zq_product(2 * i, 2 * i + 1) | (i == 0 ? ZQ_NEW_SUM : 0) |
                         (i + 1 == terms ? zq_sum_into(0) : 0));
  }
  add_return(&job, 0);
  return run_into(&job, 2 * terms, sum, 1);
}
