/* strongSwan's keys. Each set has just one valid DER frame, so reading is comparing with it. */
#ifndef ZQ_BLISS_DER_H
#define ZQ_BLISS_DER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bliss/inputs.h"
#include "bliss/params.h"

enum { ZQ_BLISS_PUBLIC_A_AT = 37, ZQ_BLISS_PRIVATE_A_AT = 22 };

/* Where f and g begin in a private key: each follows a head of four bytes. */
enum { ZQ_BLISS_PRIVATE_F_AT = ZQ_BLISS_PRIVATE_A_AT + ZQ_BLISS_PUBLIC_BYTES + 4 };

static inline size_t zq_bliss_private_g_at(const zq_bliss_params *params) {
  return ZQ_BLISS_PRIVATE_F_AT + zq_bliss_secret_bytes(params) + 4;
}

/* These write all but the packed fields. */
void zq_bliss_frame_public(const zq_bliss_params *params, uint8_t *der);
void zq_bliss_frame_private(const zq_bliss_params *params, uint8_t *der);

/* False unless the length and the frame are exactly this set's. */
bool zq_bliss_parse_public(const zq_bliss_params *params, zq_bliss_key *key, const uint8_t *der,
                           size_t bytes);
bool zq_bliss_parse_private(const zq_bliss_params *params, zq_bliss_key *key, const uint8_t *der,
                            size_t bytes);

#endif
