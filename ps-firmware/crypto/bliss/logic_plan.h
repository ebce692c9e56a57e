/* What the command lists of signing and verification have in common: the digest, the oracle and
 * the norms. */
#ifndef ZQ_BLISS_LOGIC_PLAN_H
#define ZQ_BLISS_LOGIC_PLAN_H

#include "accel/commands512.h"
#include "accel/feed.h"
#include "bliss/logic.h"

/* Pages for what is public. Everything secret lies below them, where a wipe starts. */
enum {
  ZQ_BLISS_A_PAGE = 64,
  ZQ_BLISS_MESSAGE_PAGE = 68,
  ZQ_BLISS_DIGEST_PAGE = ZQ_BLISS_MESSAGE_PAGE + ZQ_FEED_PAGES,
  ZQ_BLISS_STREAM_PAGE = ZQ_BLISS_DIGEST_PAGE + 1
};

/* The output window: three sums and the coins; what the oracle needs; then z1 and z2. */
enum {
  ZQ_BLISS_ORACLE_OUTPUT = 2 * ZQ_LINE_BYTES,
  ZQ_BLISS_Z_OUTPUT = ZQ_BLISS_ORACLE_OUTPUT + ZQ_BLISS_N
};

typedef struct {
  zq_job job;
  const zq_bliss_params *params;
  const zq_bliss_message *message;
} zq_bliss_plan;

/* Copies the digest or the message into the input, and starts a list that brings the digest to its
 * page, as zq_feed_absorb may. */
zqsig_status zq_bliss_add_digest(zq_bliss_plan *plan);

/* Unpacks A into the input. False if it is out of range. */
bool zq_bliss_put_public(zq_bliss_plan *plan, const uint8_t *packed, unsigned *offset);

/* The fields for rounding, and for the bound on the rounded z2. */
zq_command zq_bliss_rounding(const zq_bliss_params *params);

/* Adds the logic's share of the oracle on w, and returns the store that is to end it. */
zq_command zq_bliss_add_oracle(zq_bliss_plan *plan, unsigned w_page);

/* How much that store writes. */
size_t zq_bliss_oracle_bytes(const zq_bliss_plan *plan);

/* The CPU's share, once that store is done. False if the stream ran short. */
bool zq_bliss_finish_oracle(zq_bliss_plan *plan, uint16_t *indices);

/* Both norm tests, from the sums over z1 and over the rounded z2. */
bool zq_bliss_sums_are_short(const zq_bliss_params *params, const zq_sums *z1, const zq_sums *z2);

#endif
