/* Verification, one row of w at a time. Everything here is public.
 *
 * The default variant keeps the vector (z, c), transformed, and one row of the key. The small one
 * has one polynomial and a row sum, and transforms z and c again for each row. */
#include <string.h>

#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/hints.h"
#include "mldsa/judge.h"
#include "mldsa/message.h"
#include "mldsa/small_row_sum.h"
#include "mldsa/tuned.h"

static zqsig_status transform_t1(const zq_mldsa_job *job, zq_poly *t1, const uint8_t *public_key,
                                 size_t row) {
  zq_tuned_unpack_scaled_t1(t1, public_key + ZQ_MLDSA_PUBLIC_T1_OFFSET + row * ZQ_MLDSA_T1_BYTES);
  return zq_tuned_ntt(job->accel, t1, 1, ZQ_PUBLIC);
}

static zqsig_status expand_row(const zq_mldsa_job *job, zqsig_sponge *xof, zq_poly *polys,
                               const uint8_t *public_key, size_t row) {
  ZQ_TRY(transform_t1(job, polys + job->params->l, public_key, row));
  return zq_tuned_matrix_row(job, xof, polys, public_key, row);
}

zqsig_status zq_tuned_expand_public(const zq_mldsa_job *job, zq_poly *expanded,
                                    const uint8_t *public_key) {
  zqsig_sponge xof;
  for (size_t row = 0; row < job->params->k; row++) {
    ZQ_TRY(expand_row(job, &xof, expanded + row * (job->params->l + 1U), public_key, row));
  }
  return ZQSIG_OK;
}

/* One polynomial of the vector (z, c). */
static ZQ_INLINE zqsig_status decode_response(const zq_mldsa_job *job, zq_poly *poly,
                                              const uint8_t *signature, size_t column) {
  const zq_mldsa_params *params = job->params;
  zq_tuned_space *const space = job->workspace;
  if (column == params->l) {
    return zq_tuned_challenge(&space->xof, job->accel, poly, signature, params->challenge_bytes,
                              params->tau);
  }
  zq_tuned_unpack_z(params, poly, signature + params->challenge_bytes + column * params->z_bytes);
  return zq_tuned_exceeds(poly, params->gamma1 - params->beta) ? ZQSIG_INVALID_SIGNATURE : ZQSIG_OK;
}

/* Both leave the row of w in the workspace's first polynomial, and the room after it free. */
static inline zqsig_status fast_row(const zq_mldsa_job *job, const uint8_t *signature,
                                    const zq_mldsa_key *key, size_t row) {
  const size_t width = job->params->l + 1U;
  zq_tuned_space *const space = job->workspace;
  zq_poly *const response = space->polys + width;
  if (row == 0) {
    for (size_t column = 0; column < width; column++) {
      ZQ_TRY(decode_response(job, &response[column], signature, column));
    }
    ZQ_TRY(zq_tuned_ntt(job->accel, response, width, ZQ_PUBLIC));
  }
  if (key->expanded == NULL) {
    ZQ_TRY(expand_row(job, &space->xof, space->polys, key->encoded, row));
  }
  const zq_poly *const key_row = key->expanded == NULL ? space->polys : key->expanded + row * width;
  return zq_tuned_product(job->accel, space->polys, key_row, response, width, ZQ_PUBLIC);
}

static ZQ_INLINE zqsig_status small_row(const zq_mldsa_job *job, const uint8_t *signature,
                                        const zq_mldsa_key *key, size_t row) {
  const size_t l = job->params->l;
  zq_tuned_space *const space = job->workspace;
  zq_poly *const poly = space->polys;
  zq_row_sum *const sum = (zq_row_sum *)(poly + 1);

  memset(sum, 0, sizeof *sum);
  for (size_t column = l + 1; column-- > 0;) {
    ZQ_TRY(decode_response(job, poly, signature, column));
    ZQ_TRY(zq_tuned_ntt(job->accel, poly, 1, ZQ_PUBLIC));
    if (key->expanded != NULL) {
      zq_row_sum_add_product(sum, &key->expanded[row * (l + 1) + column], poly, ZQ_PUBLIC);
    } else if (column == l) { /* c t1 comes first, while the sum can hold one of its factors */
      zq_row_sum_store(sum, poly);
      ZQ_TRY(transform_t1(job, poly, key->encoded, row));
      zq_row_sum_multiply(sum, poly);
    } else {
      zq_tuned_start_entry(&space->xof, job->accel, key->encoded, row, column);
      ZQ_TRY(zq_row_sum_add_entry(sum, &space->xof, poly, ZQ_PUBLIC));
    }
  }
  zq_row_sum_load(poly, sum);
  return zq_tuned_inverse(job->accel, poly, ZQ_PUBLIC);
}

zqsig_status zq_tuned_verify(const zq_mldsa_job *job, const uint8_t *signature,
                             const zq_mldsa_key *key, const zqsig_mldsa_message *message) {
  const zq_mldsa_params *params = job->params;
  zq_tuned_space *const space = job->workspace;
  uint8_t *const bytes = (uint8_t *)(space->polys + 1);
  const uint8_t *const hints = signature + params->signature_hints_offset;
  if (!zq_mldsa_hints_are_canonical(params, hints)) {
    return ZQSIG_INVALID_SIGNATURE;
  }
  ZQ_TRY(zq_mldsa_hash_message(job, &space->hash, bytes, key, message));
  zq_shake256_start(&space->hash, job->accel);
  zq_sponge_absorb(&space->hash, bytes, ZQSIG_MLDSA_MU_BYTES);

  for (size_t row = 0, used = 0; row < params->k; row++) {
    ZQ_TRY(ZQ_IS_SMALL(job) ? small_row(job, signature, key, row)
                            : fast_row(job, signature, key, row));
    const size_t total = hints[params->omega + row];
    if (total < used || total > params->omega) { /* the buffer has changed since the check */
      return ZQSIG_INVALID_SIGNATURE;
    }
    zq_tuned_use_hints(params, bytes, space->polys, hints + used, total - used);
    used = total;
    zq_sponge_absorb(&space->hash, bytes, params->w1_bytes);
    ZQ_TRY(zq_sponge_status(&space->hash));
  }
  ZQ_TRY(zq_sponge_squeeze(&space->hash, bytes, params->challenge_bytes));
  return zq_mldsa_judge_challenge(bytes, signature, params->challenge_bytes);
}
