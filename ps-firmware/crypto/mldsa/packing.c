/* A field holds origin + sign * coefficient. */
#include "mldsa/packing.h"

static inline void pack(uint8_t *out, const zq_poly *poly, unsigned bits, int32_t origin,
                        int32_t sign) {
  uint32_t pending = 0;
  unsigned pending_bits = 0;
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    pending |= (uint32_t)(origin + sign * poly->at[i]) << pending_bits;
    for (pending_bits += bits; pending_bits >= 8; pending_bits -= 8) {
      *out++ = (uint8_t)pending;
      pending >>= 8;
    }
  }
}

static inline void unpack(zq_poly *poly, const uint8_t *in, unsigned bits, int32_t origin,
                          int32_t sign) {
  const uint32_t mask = (UINT32_C(1) << bits) - 1;
  uint32_t pending = 0;
  unsigned pending_bits = 0;
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    for (; pending_bits < bits; pending_bits += 8) {
      pending |= (uint32_t)*in++ << pending_bits;
    }
    poly->at[i] = sign * ((int32_t)(pending & mask) - origin);
    pending >>= bits;
    pending_bits -= bits;
  }
}

void zq_pack(uint8_t *out, const zq_poly *poly, unsigned bits) {
  pack(out, poly, bits, 0, 1);
}

void zq_unpack(zq_poly *poly, const uint8_t *in, unsigned bits) {
  unpack(poly, in, bits, 0, 1);
}

void zq_pack_signed(uint8_t *out, const zq_poly *poly, unsigned bits, int32_t top) {
  pack(out, poly, bits, top, -1);
}

void zq_unpack_signed(zq_poly *poly, const uint8_t *in, unsigned bits, int32_t top) {
  unpack(poly, in, bits, top, -1);
}
