/* The public calls that hash a message in pieces. */
#include "common/secret.h"
#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/api_checks.h"
#include "mldsa/message.h"

static zqsig_status start_stream(zqsig_sponge *sponge, const zqsig_mldsa *mldsa, const uint8_t *key,
                                 size_t key_bytes, const zqsig_mldsa_message *head) {
  zq_mldsa_job job;
  ZQ_TRY(zq_mldsa_check_message(head));
  ZQ_TRY(zq_mldsa_open_job(&job, mldsa));
  if (key == NULL || (head->form != ZQSIG_MLDSA_PURE && head->form != ZQSIG_MLDSA_INTERNAL)) {
    return ZQSIG_BAD_ARGUMENT;
  }
  return zq_mldsa_start_mu(&job, sponge, key, key_bytes, head);
}

zqsig_status zqsig_mldsa_mu_start(zqsig_mldsa_mu *stream, const zqsig_mldsa *mldsa,
                                  const uint8_t *key, size_t key_bytes,
                                  const zqsig_mldsa_message *head) {
  if (stream == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  zq_shake256_start(&stream->sponge, NULL); /* so that it can hold an early error */
  const zqsig_status status = start_stream(&stream->sponge, mldsa, key, key_bytes, head);
  if (status != ZQSIG_OK) {
    zq_sponge_fail(&stream->sponge, status);
  }
  return status;
}

zqsig_status zqsig_mldsa_mu_update(zqsig_mldsa_mu *stream, const uint8_t *piece, size_t bytes) {
  if (stream == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  zq_sponge_absorb(&stream->sponge, piece, bytes);
  return zq_sponge_status(&stream->sponge);
}

zqsig_status zqsig_mldsa_mu_finish(zqsig_mldsa_mu *stream, uint8_t mu[ZQSIG_MLDSA_MU_BYTES]) {
  if (stream == NULL) {
    zq_wipe(mu, ZQSIG_MLDSA_MU_BYTES);
    return ZQSIG_BAD_ARGUMENT;
  }
  return zq_sponge_finish(&stream->sponge, mu, ZQSIG_MLDSA_MU_BYTES);
}
