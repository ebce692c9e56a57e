/* A signature's hints: omega indices, then k running totals.
 * A bitmap has 32 bytes for each of k polynomials; bit i of byte j is coefficient 8j + i.
 * Hints are public, so these take variable time. Nothing needs alignment. */
#ifndef ZQ_MLDSA_HINTS_H
#define ZQ_MLDSA_HINTS_H

#include <stdbool.h>
#include <stdint.h>

#include "mldsa/params.h"

/* False, with `encoded` zeroed, if there are more than omega hints. */
bool zq_mldsa_encode_hints(const zq_mldsa_params *params, uint8_t *encoded, const uint8_t *bitmap);

/* False for anything that zq_mldsa_encode_hints would not write. */
bool zq_mldsa_decode_hints(const zq_mldsa_params *params, uint8_t *bitmap, const uint8_t *encoded);

/* The same verdict, for those who use the indices where they lie. */
bool zq_mldsa_hints_are_canonical(const zq_mldsa_params *params, const uint8_t *encoded);

#endif
