#define _POSIX_C_SOURCE 200809L /* NOLINT: the standard's own name, for clock_gettime */
#include "timed.h"

#include <time.h>

#if defined(__x86_64__)
#include <x86intrin.h>

static uint64_t time_stamp(void) {
  _mm_lfence(); /* earlier instructions finish first */
  return __rdtsc();
}
#else
static uint64_t time_stamp(void) {
  return 0;
}
#endif

static uint64_t nanoseconds(void) {
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static void start(zq_elapsed *elapsed) {
  elapsed->nanoseconds = nanoseconds();
  elapsed->time_stamps = time_stamp();
}

static zqsig_status stop(zq_elapsed *elapsed, zqsig_status status) {
  elapsed->time_stamps = time_stamp() - elapsed->time_stamps;
  elapsed->nanoseconds = nanoseconds() - elapsed->nanoseconds;
  return status;
}

static zqsig_status prehash(zqsig_mldsa_message *message, uint8_t digest[ZQSIG_MAX_DIGEST_BYTES]) {
  if (message->form != ZQSIG_MLDSA_PREHASH) return ZQSIG_OK;
  const zqsig_mldsa_message whole = *message;
  message->data = digest;
  message->data_bytes = zqsig_hash_bytes(whole.hash);
  return zqsig_hash_digest(NULL, whole.hash, digest, message->data_bytes, whole.data,
                           whole.data_bytes);
}

zqsig_status zq_timed_keygen(zq_elapsed *elapsed, const zqsig_mldsa *mldsa, uint8_t *public_key,
                             uint8_t *private_key, const uint8_t *seed) {
  start(elapsed);
  return stop(elapsed,
              zqsig_mldsa_keygen(mldsa, public_key, ZQSIG_MLDSA_PUBLIC_KEY_BYTES(mldsa->set),
                                 private_key, ZQSIG_MLDSA_PRIVATE_KEY_BYTES(mldsa->set), seed));
}

zqsig_status zq_timed_sign(zq_elapsed *elapsed, const zqsig_mldsa *mldsa, uint8_t *signature,
                           const uint8_t *key, zqsig_mldsa_prepared *prepared,
                           const zqsig_mldsa_message *message, const uint8_t *random,
                           uint32_t *attempts) {
  const size_t bytes = ZQSIG_MLDSA_SIGNATURE_BYTES(mldsa->set);
  const size_t key_bytes = ZQSIG_MLDSA_PRIVATE_KEY_BYTES(mldsa->set);
  uint8_t digest[ZQSIG_MAX_DIGEST_BYTES];
  zqsig_mldsa_message taken = *message;
  start(elapsed);
  const zqsig_status status = prehash(&taken, digest);
  if (status != ZQSIG_OK) return status;
  return stop(
      elapsed,
      prepared != NULL
          ? zqsig_mldsa_sign_prepared(mldsa, signature, bytes, prepared, &taken, random, attempts)
          : zqsig_mldsa_sign(mldsa, signature, bytes, key, key_bytes, &taken, random, attempts));
}

zqsig_status zq_timed_verify(zq_elapsed *elapsed, const zqsig_mldsa *mldsa,
                             const uint8_t *signature, const uint8_t *key,
                             zqsig_mldsa_prepared *prepared, const zqsig_mldsa_message *message) {
  const size_t bytes = ZQSIG_MLDSA_SIGNATURE_BYTES(mldsa->set);
  const size_t key_bytes = ZQSIG_MLDSA_PUBLIC_KEY_BYTES(mldsa->set);
  uint8_t digest[ZQSIG_MAX_DIGEST_BYTES];
  zqsig_mldsa_message taken = *message;
  start(elapsed);
  const zqsig_status status = prehash(&taken, digest);
  if (status != ZQSIG_OK) return status;
  return stop(elapsed, prepared != NULL
                           ? zqsig_mldsa_verify_prepared(mldsa, signature, bytes, prepared, &taken)
                           : zqsig_mldsa_verify(mldsa, signature, bytes, key, key_bytes, &taken));
}
