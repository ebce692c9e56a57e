#include "mldsa/backend.h"
#include "mldsa/tuned.h"
#include "mldsa/tuned_fields.h"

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
  ZQ_MLDSA_UNPACK(13, poly->at, in);
}

void zq_tuned_pack_t0(uint8_t *out, const zq_poly *poly) {
  ZQ_MLDSA_PACK(13, out, poly->at);
}

void zq_tuned_unpack_z(const zq_mldsa_params *params, zq_poly *poly, const uint8_t *in) {
  if (params->z_bits == 18) {
    ZQ_MLDSA_UNPACK(18, poly->at, in);
  } else {
    ZQ_MLDSA_UNPACK(20, poly->at, in);
  }
}

void zq_tuned_pack_z(const zq_mldsa_params *params, uint8_t *out, const zq_poly *poly) {
  if (params->z_bits == 18) {
    ZQ_MLDSA_PACK(18, out, poly->at);
  } else {
    ZQ_MLDSA_PACK(20, out, poly->at);
  }
}
