/* One call's settings, and the operations that run on the CPU. Their caller has checked every
 * pointer and length, and afterwards wipes the workspace and zeroes the outputs of a failure. */
#ifndef ZQ_BLISS_JOB_H
#define ZQ_BLISS_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bliss/inputs.h"
#include "bliss/params.h"
#include "zqsig/bliss.h"

enum { ZQ_BLISS_SIGN_POLYS = 7, ZQ_BLISS_VERIFY_POLYS = 3, ZQ_BLISS_POLY_BYTES = 2 * ZQ_BLISS_N };

typedef struct {
  const zq_bliss_params *params;
  const zqsig_bliss_sampler *sampler; /* NULL for the constant-time one */
  zqsig_accel *accel;
  void *workspace;
} zq_bliss_job;

/* Checks the settings, and that the workspace holds `polys` polynomials. */
zqsig_status zq_bliss_open_job(zq_bliss_job *job, const zqsig_bliss *bliss, size_t polys);

/* Writes the packed A, f and g. */
zqsig_status zq_bliss_keygen(const zq_bliss_job *job, uint8_t *a, uint8_t *f, uint8_t *g,
                             const uint8_t *seed);
zqsig_status zq_bliss_check_key(const zq_bliss_job *job, const zq_bliss_key *key);

/* For these three the message is a digest. */
zqsig_status zq_bliss_sign(const zq_bliss_job *job, uint8_t *signature, size_t *signature_bytes,
                           const zq_bliss_key *key, const zq_bliss_message *message,
                           const uint8_t *random, uint32_t *attempts);
zqsig_status zq_bliss_verify(const zq_bliss_job *job, const uint8_t *signature,
                             size_t signature_bytes, const zq_bliss_key *key,
                             const zq_bliss_message *message);

/* The challenge of w, which has a byte for each coefficient. */
zqsig_status zq_bliss_oracle(const zq_bliss_job *job, uint16_t *indices,
                             const zq_bliss_message *message, const uint8_t *w);

#endif
