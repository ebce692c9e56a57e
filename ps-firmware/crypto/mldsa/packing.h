/* Polynomials as strings of 32 * bits bytes, least significant bit first (FIPS 204, 7.1).
 * bits is at most 24. */
#ifndef ZQ_MLDSA_PACKING_H
#define ZQ_MLDSA_PACKING_H

#include <stdint.h>

#include "mldsa/ring.h"

/* SimpleBitPack: coefficients in [0, 2^bits). */
void zq_pack(uint8_t *out, const zq_poly *poly, unsigned bits);
void zq_unpack(zq_poly *poly, const uint8_t *in, unsigned bits);

/* BitPack: coefficients in (top - 2^bits, top], stored as their distance from the top. */
void zq_pack_signed(uint8_t *out, const zq_poly *poly, unsigned bits, int32_t top);
void zq_unpack_signed(zq_poly *poly, const uint8_t *in, unsigned bits, int32_t top);

enum { ZQ_MLDSA_T0_TOP = 1 << (ZQ_MLDSA_D - 1) };

#endif
