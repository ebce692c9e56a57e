#include "bliss/der.h"

#include <string.h>

#include "common/secret.h"

/* An object identifier under 1.3.6.1.4.1.36906.5, without its last two arcs. */
#define ARC 0x06, 0x0B, 0x2B, 0x06, 0x01, 0x04, 0x01, 0x82, 0xA0, 0x2A, 0x05
#define BIT_STRING_OF_A 0x03, 0x82, 0x03, 0x81, 0x00

enum { PUBLIC_SET_AT = 31, PRIVATE_SET_AT = 16, SECRET_HEAD_BYTES = 4 };

/* SEQUENCE { SEQUENCE { algorithm, set }, BIT STRING A } */
void zq_bliss_frame_public(const zq_bliss_params *params, uint8_t *der) {
  static const uint8_t head[ZQ_BLISS_PUBLIC_A_AT] = {
      0x30, 0x82, 0x03, 0xA1, 0x30, 0x1A, ARC, 1, 1, ARC, 2, 0, BIT_STRING_OF_A};
  memcpy(der, head, sizeof head);
  der[PUBLIC_SET_AT] = (uint8_t)params->set;
}

/* SEQUENCE { set, BIT STRING A, BIT STRING f, BIT STRING g } */
static void private_head(const zq_bliss_params *params, uint8_t *der) {
  static const uint8_t head[ZQ_BLISS_PRIVATE_A_AT] = {0x30, 0x82, 0, 0, ARC, 2, 0, BIT_STRING_OF_A};
  const size_t length = ZQSIG_BLISS_PRIVATE_KEY_BYTES(params->set) - 4;
  memcpy(der, head, sizeof head);
  der[2] = (uint8_t)(length >> 8);
  der[3] = (uint8_t)length;
  der[PRIVATE_SET_AT] = (uint8_t)params->set;
}

static void secret_head(const zq_bliss_params *params, uint8_t *der) {
  const uint8_t head[] = {0x03, 0x81, (uint8_t)(zq_bliss_secret_bytes(params) + 1), 0x00};
  memcpy(der, head, sizeof head);
}

void zq_bliss_frame_private(const zq_bliss_params *params, uint8_t *der) {
  private_head(params, der);
  secret_head(params, der + ZQ_BLISS_PRIVATE_F_AT - SECRET_HEAD_BYTES);
  secret_head(params, der + zq_bliss_private_g_at(params) - SECRET_HEAD_BYTES);
}

bool zq_bliss_parse_public(const zq_bliss_params *params, zq_bliss_key *key, const uint8_t *der,
                           size_t bytes) {
  if (bytes != ZQSIG_BLISS_PUBLIC_KEY_BYTES(params->set)) {
    return false;
  }
  uint8_t head[ZQ_BLISS_PUBLIC_A_AT];
  zq_bliss_frame_public(params, head);
  *key = (zq_bliss_key){.a = der + sizeof head};
  return zq_equal(der, head, sizeof head);
}

bool zq_bliss_parse_private(const zq_bliss_params *params, zq_bliss_key *key, const uint8_t *der,
                            size_t bytes) {
  if (bytes != ZQSIG_BLISS_PRIVATE_KEY_BYTES(params->set)) {
    return false;
  }
  uint8_t head[ZQ_BLISS_PRIVATE_A_AT];
  uint8_t between[SECRET_HEAD_BYTES];
  private_head(params, head);
  secret_head(params, between);
  *key = (zq_bliss_key){.a = der + sizeof head,
                        .f = der + ZQ_BLISS_PRIVATE_F_AT,
                        .g = der + zq_bliss_private_g_at(params)};
  return zq_equal(der, head, sizeof head) &&
         zq_equal(key->f - sizeof between, between, sizeof between) &&
         zq_equal(key->g - sizeof between, between, sizeof between);
}

zqsig_bliss_set zqsig_bliss_key_set(const uint8_t *key, size_t key_bytes) {
  if (key == NULL || key_bytes <= PUBLIC_SET_AT) {
    return ZQSIG_BLISS_NO_SET;
  }
  const bool is_public = key_bytes == ZQ_BLISS_PUBLIC_A_AT + ZQ_BLISS_PUBLIC_BYTES;
  const zq_bliss_params *const params =
      zq_bliss_find_params((zqsig_bliss_set)key[is_public ? PUBLIC_SET_AT : PRIVATE_SET_AT]);
  zq_bliss_key fields;
  if (params == NULL || !(zq_bliss_parse_public(params, &fields, key, key_bytes) ||
                          zq_bliss_parse_private(params, &fields, key, key_bytes))) {
    return ZQSIG_BLISS_NO_SET;
  }
  return params->set;
}
