#include "mldsa/armv7m_coding.h"
#include "mldsa/tuned.h"
#include "mldsa/tuned_fields.h"

/* Fields whose top is half their range. */
#if ZQ_ARMV7M
#define UNPACK_CENTRED(bits, out, in) zq_mldsa_unpack_##bits(out, in)
#define PACK_CENTRED(bits, out, in) zq_mldsa_pack_##bits(out, in)
#else
#define UNPACK_CENTRED(bits, out, in) zq_unpack_fields(out, in, bits, 1 << ((bits)-1), -1)
#define PACK_CENTRED(bits, out, in) zq_pack_fields(out, in, bits, 1 << ((bits)-1), -1)
#endif

void zq_tuned_unpack_w1(const zq_mldsa_params *params, zq_poly *poly, const uint8_t *in) {
  if (params->w1_bits == 6) {
    zq_unpack_fields(poly->at, in, 6, 0, 1);
  } else {
    zq_unpack_fields(poly->at, in, 4, 0, 1);
  }
}

void zq_tuned_unpack_scaled_t1(zq_poly *poly, const uint8_t *in) {
  zq_unpack_fields(poly->at, in, ZQ_MLDSA_T1_BITS, 0, -(1 << ZQ_MLDSA_D));
}

void zq_tuned_unpack_secret(const zq_mldsa_params *params, zq_poly *poly, const uint8_t *in) {
  if (params->eta == 2) {
    zq_unpack_fields(poly->at, in, 3, 2, -1);
  } else {
    zq_unpack_fields(poly->at, in, 4, 4, -1);
  }
}

void zq_tuned_pack_secret(const zq_mldsa_params *params, uint8_t *out, const zq_poly *poly) {
  if (params->eta == 2) {
    zq_pack_fields(out, poly->at, 3, 2, -1);
  } else {
    zq_pack_fields(out, poly->at, 4, 4, -1);
  }
}

void zq_tuned_unpack_t0(zq_poly *poly, const uint8_t *in) {
  UNPACK_CENTRED(13, poly->at, in);
}

void zq_tuned_pack_t0(uint8_t *out, const zq_poly *poly) {
  PACK_CENTRED(13, out, poly->at);
}

void zq_tuned_unpack_z(const zq_mldsa_params *params, zq_poly *poly, const uint8_t *in) {
  if (params->z_bits == 18) {
    UNPACK_CENTRED(18, poly->at, in);
  } else {
    UNPACK_CENTRED(20, poly->at, in);
  }
}

void zq_tuned_pack_z(const zq_mldsa_params *params, uint8_t *out, const zq_poly *poly) {
  if (params->z_bits == 18) {
    PACK_CENTRED(18, out, poly->at);
  } else {
    PACK_CENTRED(20, out, poly->at);
  }
}
