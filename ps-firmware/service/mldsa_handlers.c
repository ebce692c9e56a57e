/* ML-DSA. The service holds at most one prepared key and one message in pieces. */
#include "common/secret.h"
#include "handlers.h"
#include "zqsig/mldsa.h"

#define LARGEST_SET ZQSIG_MLDSA_87

static _Alignas(ZQSIG_MLDSA_ALIGNMENT) uint8_t workspace[ZQSIG_MLDSA_WORKSPACE_BYTES(LARGEST_SET)];
static _Alignas(
    ZQSIG_MLDSA_ALIGNMENT) uint8_t storage[ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(LARGEST_SET)];

static struct {
  zqsig_mldsa_prepared key;
  zqsig_mldsa owner; /* its set, and the accelerator that may hold a copy */
  bool held;
} prepared;

static zqsig_mldsa_mu stream;
static bool stream_is_open;

_Static_assert(ZQSIG_MLDSA_PUBLIC_KEY_BYTES(LARGEST_SET) +
                       ZQSIG_MLDSA_PRIVATE_KEY_BYTES(LARGEST_SET) + 5 <=
                   ZQ_MAX_PAYLOAD_BYTES,
               "the longest reply, a key pair, must fit");

typedef struct {
  zqsig_mldsa mldsa;
  unsigned offload;
} setting;

static setting take_setting(zq_exchange *exchange) {
  setting taken = {.mldsa = {.workspace = workspace, .workspace_bytes = sizeof workspace}};
  taken.mldsa.set = (zqsig_mldsa_set)zq_take_number(&exchange->request, 1);
  taken.mldsa.variant = (zqsig_mldsa_variant)zq_take_number(&exchange->request, 1);
  taken.offload = zq_take_number(&exchange->request, 1);
  return taken;
}

static zqsig_mldsa_message take_message(zq_exchange *exchange) {
  const zqsig_mldsa_form form = (zqsig_mldsa_form)zq_take_number(&exchange->request, 1);
  const zqsig_hash_id hash = (zqsig_hash_id)zq_take_number(&exchange->request, 1);
  const zq_string context = zq_take_string(&exchange->request);
  const zq_string data = zq_take_string(&exchange->request);
  return (zqsig_mldsa_message){form, hash, data.data, data.bytes, context.data, context.bytes};
}

static zq_outcome accept(const zq_exchange *exchange, setting *taken) {
  return zq_accept(exchange, taken->offload, &taken->mldsa.accel);
}

static zq_outcome accept_prepared(const zq_exchange *exchange, setting *taken) {
  const zq_outcome outcome = accept(exchange, taken);
  if (outcome != ZQSIG_OK) return outcome;
  if (!prepared.held) return ZQ_REFUSED_OUT_OF_ORDER;
  if (taken->mldsa.accel != NULL) prepared.owner.accel = taken->mldsa.accel;
  return ZQSIG_OK;
}

static zqsig_status release(void) {
  if (!prepared.held) return ZQSIG_OK;
  prepared.held = false;
  return zqsig_mldsa_release(&prepared.owner, &prepared.key);
}

zq_outcome zq_handle_keygen(zq_exchange *exchange) {
  setting taken = take_setting(exchange);
  const zq_string seed = zq_take_string(&exchange->request);
  const zq_outcome outcome = accept(exchange, &taken);
  if (outcome != ZQSIG_OK) return outcome;
  if (seed.bytes != ZQSIG_MLDSA_SEED_BYTES) return ZQSIG_BAD_ARGUMENT;

  const size_t public_bytes = ZQSIG_MLDSA_PUBLIC_KEY_BYTES(taken.mldsa.set);
  const size_t private_bytes = ZQSIG_MLDSA_PRIVATE_KEY_BYTES(taken.mldsa.set);
  uint8_t *public_key = zq_put_string(&exchange->reply, public_bytes);
  uint8_t *private_key = zq_put_string(&exchange->reply, private_bytes);
  zqsig_status status;
  ZQ_LIBRARY_CALL(status, exchange,
                  zqsig_mldsa_keygen(&taken.mldsa, public_key, public_bytes, private_key,
                                     private_bytes, seed.data));
  return status;
}

zq_outcome zq_handle_sign(zq_exchange *exchange) {
  const bool with_key = exchange->kind == ZQ_REQUEST_SIGN;
  setting taken = take_setting(exchange);
  const zq_string key = with_key ? zq_take_string(&exchange->request) : (zq_string){NULL, 0};
  const zqsig_mldsa_message message = take_message(exchange);
  const zq_string random = zq_take_string(&exchange->request);
  const zq_outcome outcome =
      with_key ? accept(exchange, &taken) : accept_prepared(exchange, &taken);
  if (outcome != ZQSIG_OK) return outcome;
  if (random.bytes != ZQSIG_MLDSA_RANDOM_BYTES) return ZQSIG_NO_RANDOMNESS;

  const size_t bytes = ZQSIG_MLDSA_SIGNATURE_BYTES(taken.mldsa.set);
  uint8_t *signature = zq_put_string(&exchange->reply, bytes);
  uint32_t attempts = 0;
  zqsig_status status;
  ZQ_LIBRARY_CALL(status, exchange,
                  with_key
                      ? zqsig_mldsa_sign(&taken.mldsa, signature, bytes, key.data, key.bytes,
                                         &message, random.data, &attempts)
                      : zqsig_mldsa_sign_prepared(&taken.mldsa, signature, bytes, &prepared.key,
                                                  &message, random.data, &attempts));
  zq_put_number(&exchange->reply, 4, attempts);
  return status;
}

zq_outcome zq_handle_verify(zq_exchange *exchange) {
  const bool with_key = exchange->kind == ZQ_REQUEST_VERIFY;
  setting taken = take_setting(exchange);
  const zq_string key = with_key ? zq_take_string(&exchange->request) : (zq_string){NULL, 0};
  const zqsig_mldsa_message message = take_message(exchange);
  const zq_string signature = zq_take_string(&exchange->request);
  const zq_outcome outcome =
      with_key ? accept(exchange, &taken) : accept_prepared(exchange, &taken);
  if (outcome != ZQSIG_OK) return outcome;

  zqsig_status status;
  ZQ_LIBRARY_CALL(status, exchange,
                  with_key ? zqsig_mldsa_verify(&taken.mldsa, signature.data, signature.bytes,
                                                key.data, key.bytes, &message)
                           : zqsig_mldsa_verify_prepared(&taken.mldsa, signature.data,
                                                         signature.bytes, &prepared.key, &message));
  return status;
}

static zq_outcome keep_open_if(bool more, zqsig_status status) {
  stream_is_open = more && status == ZQSIG_OK;
  if (!stream_is_open) zq_wipe(&stream, sizeof stream);
  return status;
}

zq_outcome zq_handle_mu_start(zq_exchange *exchange) {
  setting taken = take_setting(exchange);
  const zq_string key = zq_take_string(&exchange->request);
  const zqsig_mldsa_message head = take_message(exchange);
  const zq_outcome outcome = accept(exchange, &taken);
  if (outcome != ZQSIG_OK) return outcome;

  zqsig_status status;
  ZQ_LIBRARY_CALL(status, exchange,
                  zqsig_mldsa_mu_start(&stream, &taken.mldsa, key.data, key.bytes, &head));
  return keep_open_if(true, status);
}

zq_outcome zq_handle_mu_update(zq_exchange *exchange) {
  const zq_string piece = zq_take_string(&exchange->request);
  if (!zq_took_all(&exchange->request)) return ZQ_REFUSED_MALFORMED;
  if (!stream_is_open) return ZQ_REFUSED_OUT_OF_ORDER;

  zqsig_status status;
  ZQ_LIBRARY_CALL(status, exchange, zqsig_mldsa_mu_update(&stream, piece.data, piece.bytes));
  return keep_open_if(true, status);
}

zq_outcome zq_handle_mu_finish(zq_exchange *exchange) {
  if (!zq_took_all(&exchange->request)) return ZQ_REFUSED_MALFORMED;
  if (!stream_is_open) return ZQ_REFUSED_OUT_OF_ORDER;

  uint8_t *mu = zq_put_string(&exchange->reply, ZQSIG_MLDSA_MU_BYTES);
  zqsig_status status;
  ZQ_LIBRARY_CALL(status, exchange, zqsig_mldsa_mu_finish(&stream, mu));
  return keep_open_if(false, status);
}

zq_outcome zq_handle_prepare(zq_exchange *exchange) {
  setting taken = take_setting(exchange);
  const zq_string key = zq_take_string(&exchange->request);
  zq_outcome outcome = accept(exchange, &taken);
  if (outcome == ZQSIG_OK) outcome = release();
  if (outcome != ZQSIG_OK) return outcome;

  const zqsig_mldsa *mldsa = &taken.mldsa;
  zqsig_status status;
  ZQ_LIBRARY_CALL(status, exchange,
                  exchange->kind == ZQ_REQUEST_PREPARE_PRIVATE
                      ? zqsig_mldsa_prepare_private(mldsa, &prepared.key, storage,
                                                    ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(mldsa->set),
                                                    key.data, key.bytes)
                      : zqsig_mldsa_prepare_public(mldsa, &prepared.key, storage,
                                                   ZQSIG_MLDSA_PREPARED_PUBLIC_BYTES(mldsa->set),
                                                   key.data, key.bytes));
  prepared.owner = *mldsa;
  prepared.held = status == ZQSIG_OK;
  return status;
}

zq_outcome zq_handle_release(zq_exchange *exchange) {
  if (!zq_took_all(&exchange->request)) return ZQ_REFUSED_MALFORMED;
  return release();
}
