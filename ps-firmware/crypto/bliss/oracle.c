#include "bliss/bits.h"
#include "bliss/job.h"
#include "bliss/steps.h"
#include "common/secret.h"
#include "common/try.h"
#include "hash/sha2.h"
#include "hash/sponge.h"

enum { SHA512_BYTES = 64, SHA512_BLOCKS = 2, WIDENED_BYTES = 128 };

bool zq_bliss_indices(const zq_bliss_params *params, uint16_t *indices, const uint8_t *stream,
                      size_t bytes) {
  uint32_t taken[ZQ_BLISS_N / 32] = {0};
  const uint16_t *const end = indices + params->kappa;
  for (size_t at = 0; at + ZQ_BLISS_INDEX_BITS <= 8 * bytes; at += ZQ_BLISS_INDEX_BITS) {
    const uint16_t index = zq_bliss_index_at(stream, at);
    const uint32_t bit = 1U << index % 32;
    if ((taken[index / 32] & bit) == 0) {
      taken[index / 32] |= bit;
      *indices++ = index;
      if (indices == end) {
        return true;
      }
    }
  }
  return false;
}

/* MGF1 over SHA-512, of the digest and of w with two big-endian bytes a coefficient. */
bool zq_bliss_sha512_oracle(const zq_bliss_params *params, uint16_t *indices, const uint8_t *digest,
                            size_t digest_bytes, const uint8_t *w) {
  zqsig_sha2 common;
  uint8_t buffer[WIDENED_BYTES] = {0};
  _Static_assert(sizeof buffer >= (size_t)SHA512_BLOCKS * SHA512_BYTES, "it takes the stream too");
  zq_sha2_start(&common, ZQSIG_SHA512);
  zq_sha2_update(&common, ZQSIG_SHA512, digest, digest_bytes);
  for (size_t done = 0; done < ZQ_BLISS_N; done += sizeof buffer / 2) {
    for (size_t j = 0; j < sizeof buffer / 2; j++) {
      buffer[2 * j + 1] = w[done + j];
    }
    zq_sha2_update(&common, ZQSIG_SHA512, buffer, sizeof buffer);
  }

  bool found = false;
  zqsig_sha2 sha;
  for (size_t block = 0; block < SHA512_BLOCKS && !found; block++) {
    const uint8_t counter[4] = {0, 0, 0, (uint8_t)block};
    uint8_t *const fresh = buffer + block * SHA512_BYTES;
    sha = common;
    zq_sha2_update(&sha, ZQSIG_SHA512, counter, sizeof counter);
    zq_sha2_finish(&sha, ZQSIG_SHA512, fresh, SHA512_BYTES);
    ZQ_DECLASSIFY(fresh, SHA512_BYTES);
    found = zq_bliss_indices(params, indices, buffer, (block + 1) * SHA512_BYTES);
  }
  zq_wipe(&common, sizeof common);
  zq_wipe(&sha, sizeof sha);
  return found;
}

static zqsig_status shake256_oracle(const zq_bliss_job *job, uint16_t *indices,
                                    const zq_bliss_message *message, const uint8_t *w) {
  zqsig_sponge sponge;
  uint8_t stream[ZQ_SHAKE256_RATE];
  zq_shake256_start(&sponge, job->accel);
  zq_sponge_absorb(&sponge, message->digest, message->digest_bytes);
  zq_sponge_absorb(&sponge, w, ZQ_BLISS_N);
  ZQ_TRY(zq_sponge_finish(&sponge, stream, sizeof stream));
  ZQ_DECLASSIFY(stream, sizeof stream);
  return zq_bliss_indices(job->params, indices, stream, sizeof stream) ? ZQSIG_OK
                                                                       : ZQSIG_LOOP_LIMIT;
}

zqsig_status zq_bliss_oracle(const zq_bliss_job *job, uint16_t *indices,
                             const zq_bliss_message *message, const uint8_t *w) {
  if (message->hash == ZQSIG_SHAKE256) {
    return shake256_oracle(job, indices, message, w);
  }
  return zq_bliss_sha512_oracle(job->params, indices, message->digest, message->digest_bytes, w)
             ? ZQSIG_OK
             : ZQSIG_LOOP_LIMIT;
}
