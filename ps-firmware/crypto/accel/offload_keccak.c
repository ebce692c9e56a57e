/* Runs of Keccak blocks in the logic. The state travels with each job, so the logic keeps nothing.
 */
#include <string.h>

#include "accel/job.h"
#include "accel/offload.h"

enum { STATE_BYTES = ZQ_STATE_WORDS * ZQ_WORD_BYTES, BLOCKS_IN_JOB = 48, DATA = ZQ_PAGE_WORDS };

/* In parts, so that one is absorbed while the next is loaded. */
static void add_input(zq_job *job, unsigned rate_words, unsigned offset, unsigned words) {
  enum { PART_WORDS = 2 * ZQ_PAGE_WORDS };
  for (unsigned done = 0; done < words; done += PART_WORDS) {
    const unsigned now = words - done < PART_WORDS ? words - done : PART_WORDS;
    zq_job_add(job, zq_load(DATA + done, offset + done, now));
    zq_job_add(job, zq_absorb(rate_words, DATA + done, now));
  }
}

/* Absorbs `in`; or without it squeezes, into `out` if that is given. */
static zqsig_status run_blocks(zqsig_accel *accel, uint64_t *state, size_t rate, const uint8_t *in,
                               uint8_t *out, size_t bytes) {
  const unsigned rate_words = zq_words((unsigned)rate);
  const unsigned words = zq_words((unsigned)bytes);
  zq_job job;
  zqsig_status status = zq_job_begin(&job, accel);
  if (status != ZQSIG_OK) return zq_job_end(&job, status);

  const unsigned state_offset = zq_job_input(&job, state, STATE_BYTES);
  const unsigned data_offset = in != NULL ? zq_job_input(&job, in, bytes) : 0;
  zq_job_keep_secret(&job);

  zq_job_add(&job, zq_load(0, state_offset, ZQ_STATE_WORDS));
  zq_job_add(&job, zq_absorb(ZQ_STATE_WORDS, 0, ZQ_STATE_WORDS) | ZQ_SET(ABSORB_FIRST, 1) |
                       ZQ_SET(ABSORB_RAW, 1));
  if (in != NULL) {
    add_input(&job, rate_words, data_offset, words);
  } else {
    zq_job_add(&job, zq_squeeze(rate_words, DATA, words) | ZQ_SET(SQUEEZE_PERMUTE, 1));
    if (out != NULL) zq_job_add(&job, zq_store(ZQ_OUTPUT + ZQ_STATE_WORDS, DATA, words));
  }
  zq_job_add(&job, zq_squeeze(ZQ_STATE_WORDS, 0, ZQ_STATE_WORDS));
  zq_job_add(&job, zq_store(ZQ_OUTPUT, 0, ZQ_STATE_WORDS));

  const unsigned pages = (DATA + words + ZQ_PAGE_WORDS - 1) / ZQ_PAGE_WORDS;
  const uint8_t *output = NULL;
  status = zq_job_run(&job, 0, pages, STATE_BYTES + (out != NULL ? bytes : 0), &output);
  if (status == ZQSIG_OK) {
    memcpy(state, output, STATE_BYTES);
    if (out != NULL) memcpy(out, output + STATE_BYTES, bytes);
  }
  return zq_job_end(&job, status);
}

static zqsig_status run_jobs(zqsig_accel *accel, uint64_t *state, size_t rate, const uint8_t *in,
                             uint8_t *out, size_t blocks) {
  zqsig_status status = ZQSIG_OK;
  for (size_t done = 0; done < blocks && status == ZQSIG_OK; done += BLOCKS_IN_JOB) {
    const size_t now = blocks - done < BLOCKS_IN_JOB ? blocks - done : BLOCKS_IN_JOB;
    status = run_blocks(accel, state, rate, in != NULL ? in + done * rate : NULL,
                        out != NULL ? out + done * rate : NULL, now * rate);
  }
  return status;
}

zqsig_status zq_offload_absorb(zqsig_accel *accel, uint64_t state[25], size_t rate,
                               const uint8_t *in, size_t blocks) {
  return run_jobs(accel, state, rate, in, NULL, blocks);
}

zqsig_status zq_offload_squeeze(zqsig_accel *accel, uint64_t state[25], size_t rate, uint8_t *out,
                                size_t blocks) {
  return run_jobs(accel, state, rate, NULL, out, blocks);
}
