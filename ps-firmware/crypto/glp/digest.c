#include "glp/job.h"
#include "hash/sha2.h"

void zq_glp_digest(uint8_t *out, size_t out_bytes, const uint8_t *head, size_t head_bytes,
                   const uint8_t *message, size_t message_bytes) {
  zqsig_sha2 sha; /* wiped with the stack */
  zq_sha2_start(&sha, ZQSIG_SHA512);
  zq_sha2_update(&sha, ZQSIG_SHA512, head, head_bytes);
  zq_sha2_update(&sha, ZQSIG_SHA512, message, message_bytes);
  zq_sha2_finish(&sha, ZQSIG_SHA512, out, out_bytes);
}

/* Five bits for each run of 16 coefficients: a place in it, and a sign. */
void zq_glp_read_challenge(zq_glp_challenge *c, const uint8_t hash[ZQ_GLP_HASH_BYTES]) {
  for (size_t i = 0; i < ZQ_GLP_WEIGHT; i++) {
    const size_t first = 5 * i;
    const size_t bits = (size_t)(hash[first / 8] | hash[(first + 4) / 8] << 8) >> first % 8;
    c->starts[i] = (uint16_t)((1 + (bits >> 4 & 1)) * ZQ_GLP_N - (16 * i + (bits & 15)));
  }
}
