/* ML-KEM and NewHope. Nothing is kept between requests. */
#include <string.h>

#include "handlers.h"
#include "zqsig/kem.h"

/* A request is a setting and then one or two strings. */
typedef struct {
  zqsig_kem kem;
  zq_string first;
  zq_string second;
} request;

static zq_outcome take_request(zq_exchange *exchange, request *taken, bool has_second) {
  *taken = (request){0};
  taken->kem.workspace = zq_workspace(exchange->session, &taken->kem.workspace_bytes);
  taken->kem.set = (zqsig_kem_set)zq_take_number(&exchange->request, 1);
  taken->kem.variant = (zqsig_kem_variant)zq_take_number(&exchange->request, 1);
  const unsigned offload = zq_take_number(&exchange->request, 1);
  taken->first = zq_take_string(&exchange->request);
  if (has_second) taken->second = zq_take_string(&exchange->request);
  return zq_accept(exchange, offload, &taken->kem.accel);
}

static zqsig_status keygen(zq_exchange *exchange, const zqsig_kem *kem, zq_string seed) {
  if (seed.bytes != ZQSIG_KEM_SEED_BYTES) return ZQSIG_BAD_ARGUMENT;
  const size_t public_bytes = ZQSIG_KEM_PUBLIC_KEY_BYTES(kem->set);
  const size_t private_bytes = ZQSIG_KEM_PRIVATE_KEY_BYTES(kem->set);
  uint8_t *public_key = zq_put_string(&exchange->reply, public_bytes);
  uint8_t *private_key = zq_put_string(&exchange->reply, private_bytes);
  zqsig_status status;
  ZQ_LIBRARY_CALL(
      status, exchange,
      zqsig_kem_keygen(kem, public_key, public_bytes, private_key, private_bytes, seed.data));
  return status;
}

static zqsig_status encapsulate(zq_exchange *exchange, const zqsig_kem *kem, zq_string key,
                                zq_string random) {
  if (random.bytes != ZQSIG_KEM_RANDOM_BYTES) return ZQSIG_NO_RANDOMNESS;
  const size_t bytes = ZQSIG_KEM_CIPHERTEXT_BYTES(kem->set);
  uint8_t *secret = zq_put_string(&exchange->reply, ZQSIG_KEM_SHARED_SECRET_BYTES);
  uint8_t *ciphertext = zq_put_string(&exchange->reply, bytes);
  zqsig_status status;
  ZQ_LIBRARY_CALL(
      status, exchange,
      zqsig_kem_encapsulate(kem, secret, ciphertext, bytes, key.data, key.bytes, random.data));
  return status;
}

static zqsig_status decapsulate(zq_exchange *exchange, const zqsig_kem *kem, zq_string key,
                                zq_string ciphertext) {
  uint8_t *secret = zq_put_string(&exchange->reply, ZQSIG_KEM_SHARED_SECRET_BYTES);
  zqsig_status status;
  ZQ_LIBRARY_CALL(
      status, exchange,
      zqsig_kem_decapsulate(kem, secret, ciphertext.data, ciphertext.bytes, key.data, key.bytes));
  return status;
}

/* The key's length tells whether it is public or private. */
static zqsig_status check(zq_exchange *exchange, const zqsig_kem *kem, zq_string key) {
  const size_t bytes = ZQSIG_KEM_PUBLIC_KEY_BYTES(kem->set);
  uint8_t *public_key = zq_put_string(&exchange->reply, bytes);
  zqsig_status status;
  if (key.bytes != bytes || public_key == NULL) {
    ZQ_LIBRARY_CALL(status, exchange,
                    zqsig_kem_public_key(kem, public_key, bytes, key.data, key.bytes));
    return status;
  }
  ZQ_LIBRARY_CALL(status, exchange, zqsig_kem_check_public_key(kem, key.data, key.bytes));
  if (status == ZQSIG_OK) memcpy(public_key, key.data, bytes);
  return status;
}

zq_outcome zq_serve_kem(zq_exchange *exchange) {
  const zq_request kind = exchange->kind;
  const bool has_second = kind == ZQ_REQUEST_KEM_ENCAPSULATE || kind == ZQ_REQUEST_KEM_DECAPSULATE;
  if (!has_second && kind != ZQ_REQUEST_KEM_KEYGEN && kind != ZQ_REQUEST_KEM_CHECK) {
    return ZQ_REFUSED_UNKNOWN;
  }
  request taken;
  const zq_outcome outcome = take_request(exchange, &taken, has_second);
  if (outcome != ZQSIG_OK) return outcome;
  switch (kind) {
    case ZQ_REQUEST_KEM_KEYGEN:
      return keygen(exchange, &taken.kem, taken.first);
    case ZQ_REQUEST_KEM_ENCAPSULATE:
      return encapsulate(exchange, &taken.kem, taken.first, taken.second);
    case ZQ_REQUEST_KEM_DECAPSULATE:
      return decapsulate(exchange, &taken.kem, taken.first, taken.second);
    default:
      return check(exchange, &taken.kem, taken.first);
  }
}
