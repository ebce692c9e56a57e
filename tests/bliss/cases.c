/* Cases that need a sanitizer or Valgrind. The program runs the one that its argument names. */
#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "../support/harness.h"
#include "bench/bliss.h"
#include "bliss/der.h"
#include "bliss/leaky.h"
#include "bliss/private_key.h"
#include "broken_logic.h"
#include "zqsig/bliss.h"

enum { PUBLIC_BYTES = 933, WORKSPACE_BYTES = ZQSIG_BLISS_WORKSPACE_BYTES(ZQSIG_BLISS_I) };

static zqsig_bliss bliss;
static zqsig_bliss_message message;
static uint8_t seed[ZQSIG_BLISS_SEED_BYTES];
static uint8_t *public_key, *private_key, *signature;
static size_t private_bytes, capacity, signature_bytes;

/* Ends where the allocation does, and begins off alignment. */
static uint8_t *copy_of(const uint8_t *bytes, size_t kept, size_t size) {
  uint8_t *const memory = calloc(size + 1, 1);
  CHECK(memory != NULL);
  return memcpy(memory + 1, bytes, kept < size ? kept : size);
}

static void release(uint8_t *copy) {
  free(copy - 1);
}

static zqsig_status keygen(void) {
  return zqsig_bliss_keygen(&bliss, public_key, PUBLIC_BYTES, private_key, private_bytes, seed);
}

static zqsig_status sign_with(const uint8_t *key, size_t bytes) {
  return zqsig_bliss_sign(&bliss, signature, capacity, &signature_bytes, key, bytes, &message, seed,
                          NULL);
}

static zqsig_status sign(void) {
  return sign_with(private_key, private_bytes);
}

static zqsig_status import(const uint8_t *key, size_t bytes) {
  uint8_t derived[PUBLIC_BYTES] = {1};
  const zqsig_status status = zqsig_bliss_public_key(&bliss, derived, sizeof derived, key, bytes);
  CHECK(status == ZQSIG_OK || all_zero(derived, sizeof derived));
  return status;
}

static zqsig_status verify_these(const uint8_t *bytes, size_t count) {
  return zqsig_bliss_verify(&bliss, bytes, count, public_key, PUBLIC_BYTES, &message);
}

static zqsig_status verify_with(const uint8_t *key, size_t bytes) {
  return zqsig_bliss_verify(&bliss, signature, signature_bytes, key, bytes, &message);
}

static zqsig_status verify(void) {
  return verify_with(public_key, PUBLIC_BYTES);
}

/* Every other length, and one flipped bit in every `stride` bytes after the first 40. */
static void refuses_damage(zqsig_status (*call)(const uint8_t *, size_t), const uint8_t *good,
                           size_t bytes, size_t stride, zqsig_status wrong_length) {
  for (size_t size = 0; size < bytes + 9; size++) {
    uint8_t *const copy = copy_of(good, bytes, size);
    CHECK(call(copy, size) == (size == bytes ? ZQSIG_OK : wrong_length));
    CHECK(size == bytes || zqsig_bliss_key_set(copy, size) == ZQSIG_BLISS_NO_SET);
    release(copy);
  }
  for (size_t at = 0; at < bytes; at += at < 40 ? 1 : stride) {
    uint8_t *const copy = copy_of(good, bytes, bytes);
    copy[at] ^= (uint8_t)(1U << at % 8);
    const zqsig_status status = call(copy, bytes);
    CHECK(status == wrong_length || status == ZQSIG_INVALID_SIGNATURE);
    release(copy);
  }
}

static void run_for(zqsig_bliss_set set, void (*run)(void)) {
  bliss = (zqsig_bliss){
      .set = set, .workspace = malloc(WORKSPACE_BYTES), .workspace_bytes = WORKSPACE_BYTES};
  message = (zqsig_bliss_message){.hash = ZQSIG_SHA512};
  memset(seed, 0, sizeof seed);
  private_bytes = ZQSIG_BLISS_PRIVATE_KEY_BYTES(set);
  capacity = ZQSIG_BLISS_MAX_SIGNATURE_BYTES(set);
  public_key = copy_of(seed, 0, PUBLIC_BYTES);
  private_key = copy_of(seed, 0, private_bytes);
  signature = copy_of(seed, 0, capacity);
  CHECK(keygen() == ZQSIG_OK && all_zero(bliss.workspace, WORKSPACE_BYTES) && sign() == ZQSIG_OK);
  run();
  release(public_key);
  release(private_key);
  release(signature);
  free(bliss.workspace);
}

static const zqsig_bliss_set sets[] = {ZQSIG_BLISS_I,   ZQSIG_BLISS_III,   ZQSIG_BLISS_IV,
                                       ZQSIG_BLISS_B_I, ZQSIG_BLISS_B_III, ZQSIG_BLISS_B_IV};

/* A test that runs for each set, with a key pair and a signature at hand. */
#define CASE(name)                                                         \
  static void run_##name(void);                                            \
  TEST(name) {                                                             \
    for (size_t i = 0; i < COUNT(sets); i++) run_for(sets[i], run_##name); \
  }                                                                        \
  static void run_##name(void)

CASE(malformed_signatures) {
  refuses_damage(verify_these, signature, signature_bytes, 3, ZQSIG_INVALID_SIGNATURE);
  for (size_t size = 0; size < 2100; size++) {
    uint8_t *const noise = copy_of(seed, 0, size);
    CHECK(zqsig_hash_digest(NULL, ZQSIG_SHAKE128, noise, size, (uint8_t *)&size, 2) == ZQSIG_OK);
    CHECK(verify_these(noise, size) == ZQSIG_INVALID_SIGNATURE);
    CHECK(verify_these(memset(noise, (int)(size / 8), size), size) == ZQSIG_INVALID_SIGNATURE);
    release(noise);
  }
}

/* Lengths at which the decoder's own arithmetic could wrap. */
CASE(extreme_lengths) {
  CHECK(verify_these(signature, signature_bytes + SIZE_MAX / 8 + 1) == ZQSIG_INVALID_SIGNATURE);
  for (size_t i = 0; i < (size_t)48 * 128; i++) {
    const uint8_t minus_zero[] = {0x80, (uint8_t)(i % 128)}; /* with any codeword */
    uint8_t *const copy = copy_of(minus_zero, sizeof minus_zero, i / 128);
    CHECK(verify_these(copy, i / 128) == ZQSIG_INVALID_SIGNATURE);
    release(copy);
  }
}

/* Each byte of a key's DER, and each length beside its own. */
CASE(malformed_frames) {
  const size_t g_at = zq_bliss_private_g_at(zq_bliss_find_params(bliss.set));
  for (size_t at = 0; at < ZQ_BLISS_PUBLIC_A_AT; at++) {
    public_key[at] ^= 0x40;
    CHECK(verify() == ZQSIG_BAD_KEY);
    CHECK(zqsig_bliss_check_public_key(&bliss, public_key, PUBLIC_BYTES) == ZQSIG_BAD_KEY);
    CHECK(zqsig_bliss_key_set(public_key, PUBLIC_BYTES) == ZQSIG_BLISS_NO_SET);
    public_key[at] ^= 0x40;
  }
  for (size_t i = 0; i < ZQ_BLISS_PRIVATE_A_AT + 8; i++) {
    const size_t at = i >= 8 ? i - 8 : (i < 4 ? ZQ_BLISS_PRIVATE_F_AT : g_at) - 1 - i % 4;
    private_key[at] ^= 0x40;
    CHECK(sign() == ZQSIG_BAD_KEY && all_zero(signature, capacity) && signature_bytes == 0);
    private_key[at] ^= 0x40;
  }
  for (size_t more = 0; more <= 2; more += 2) {
    CHECK(verify_with(public_key, PUBLIC_BYTES - 1 + more) == ZQSIG_BAD_KEY);
    CHECK(sign_with(private_key, private_bytes - 1 + more) == ZQSIG_BAD_KEY);
  }
  CHECK(zqsig_bliss_key_set(NULL, PUBLIC_BYTES) == ZQSIG_BLISS_NO_SET);
}

CASE(malformed_keys) {
  CHECK(zqsig_bliss_key_set(public_key, PUBLIC_BYTES) == bliss.set);
  CHECK(zqsig_bliss_key_set(private_key, private_bytes) == bliss.set);
  refuses_damage(verify_with, public_key, PUBLIC_BYTES, 13, ZQSIG_BAD_KEY);
  refuses_damage(import, private_key, private_bytes, 13, ZQSIG_BAD_KEY);
  for (uint8_t last = 0; last < 2; last++) { /* A[511] = q - 1, and then q */
    public_key[PUBLIC_BYTES - 2] = (public_key[PUBLIC_BYTES - 2] & 0xC0) | 0x30;
    public_key[PUBLIC_BYTES - 1] = last;
    CHECK(zqsig_bliss_check_public_key(&bliss, public_key, PUBLIC_BYTES) ==
          (last == 0 ? ZQSIG_OK : ZQSIG_BAD_KEY));
    CHECK(verify() == (last == 0 ? ZQSIG_INVALID_SIGNATURE : ZQSIG_BAD_KEY));
  }
  memset(private_key + ZQ_BLISS_PRIVATE_A_AT, 0xFF, 2);
  CHECK(sign() == ZQSIG_BAD_KEY && import(private_key, private_bytes) == ZQSIG_BAD_KEY);
}

/* With f and g all -2, ||v||^2 always exceeds K. */
CASE(a_key_with_a_blank_part_never_signs) {
  const size_t secret_bytes = zq_bliss_secret_bytes(zq_bliss_find_params(bliss.set));
  const size_t parts[][2] = {{ZQ_BLISS_PRIVATE_A_AT + 64, 48},
                             {ZQ_BLISS_PRIVATE_F_AT, secret_bytes},
                             {private_bytes - 32, 32},
                             {0, private_bytes}};
  const uint8_t *const sound = memcpy(allocate(private_bytes), private_key, private_bytes);
  for (size_t i = 0; i < 4 * COUNT(parts); i++) {
    /* Under `full` the check overlaps the logic's work, so tests/logic has that case. */
    bliss.accel = i % 2 ? broken_logic(ZQSIG_OFFLOAD_NTT) : NULL;
    memcpy(private_key, sound, private_bytes);
    memset(private_key + parts[i / 4][0], i & 2 ? 0xFF : 0, parts[i / 4][1]);
    CHECK(sign() == ZQSIG_BAD_KEY && all_zero(signature, capacity));
  }
}

/* Only a change of sign keeps the weights. */
CASE(a_key_is_well_formed_just_with_the_right_weights) {
  const zq_bliss_params *const params = zq_bliss_find_params(bliss.set);
  const unsigned bits = params->secret_bits, values = 1U << bits;
  zq_bliss_key key;
  CHECK(zq_bliss_parse_private(params, &key, private_key, private_bytes));
  for (size_t j = 0; j < (size_t)2 * ZQ_BLISS_N; j++) {
    uint8_t *const packed = private_key + ((j % 2 ? key.f : key.g) - private_key);
    unsigned field = 0;
    for (size_t at = j / 2 * bits; at < (j / 2 + 1) * bits; at++) {
      field = field << 1 | (packed[at / 8] >> (7 - at % 8) & 1);
    }
    for (unsigned step = 0; step < 2 * values; step++) { /* each change, and its undoing */
      const unsigned change = step / 2;
      for (size_t i = 0, at = j / 2 * bits; i < bits; i++, at++) {
        packed[at / 8] ^= (uint8_t)((change >> (bits - 1 - i) & 1) << (7 - at % 8));
      }
      const bool is_sound =
          step % 2 || change == 0 || (field ^ change) == (values - field) % values;
      CHECK(zq_bliss_is_well_formed(params, &key) == is_sound);
    }
  }
}

static int32_t too_large(unsigned level, zq_random_bits *bits) {
  (void)level;
  (void)bits;
  return 1000;
}

CASE(endless_rejection) {
  if (bliss.set == ZQSIG_BLISS_I) {
    static const zqsig_bliss_sampler stuck = {.id = ZQSIG_BLISS_CDT, .sample = too_large};
    bliss.sampler = &stuck;
    CHECK(sign() == ZQSIG_LOOP_LIMIT && all_zero(signature, capacity));
  }
}

CASE(bad_arguments) {
  const zqsig_bliss good = bliss;
  const zqsig_bliss_message bad[] = {
      {.hash = ZQSIG_NO_HASH},
      {.hash = ZQSIG_SHA224},
      {.hash = ZQSIG_SHA512, .data_bytes = 1},
      {.hash = ZQSIG_SHA512, .form = ZQSIG_BLISS_DIGEST, .data_bytes = 64},
      {.hash = ZQSIG_SHA256, .form = ZQSIG_BLISS_DIGEST, .data = public_key, .data_bytes = 33},
      {.hash = ZQSIG_SHA512, .form = ZQSIG_BLISS_DIGEST, .data = seed, .data_bytes = sizeof seed},
      {.hash = ZQSIG_SHA256, .form = (zqsig_bliss_form)2, .data = seed, .data_bytes = sizeof seed}};
  bliss.workspace_bytes = ZQSIG_BLISS_VERIFY_WORKSPACE_BYTES(bliss.set);
  bliss.workspace = (uint8_t *)good.workspace + WORKSPACE_BYTES - bliss.workspace_bytes;
  CHECK(verify() == ZQSIG_OK && sign() == ZQSIG_WORKSPACE_TOO_SMALL);
  bliss.workspace_bytes--;
  CHECK(verify() == ZQSIG_WORKSPACE_TOO_SMALL);
  bliss = good;
  bliss.workspace = (uint8_t *)good.workspace + 4;
  CHECK(verify() == ZQSIG_BAD_ARGUMENT);
  bliss.workspace = NULL;
  CHECK(verify() == ZQSIG_WORKSPACE_TOO_SMALL);
  CHECK(zqsig_bliss_check_public_key(&bliss, public_key, PUBLIC_BYTES) ==
        ZQSIG_WORKSPACE_TOO_SMALL);
  bliss = good;
  bliss.variant = (zqsig_bliss_variant)2;
  CHECK(verify() == ZQSIG_BAD_ARGUMENT);
  bliss = good;
  CHECK(verify_with(NULL, PUBLIC_BYTES) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_bliss_verify(NULL, seed, 1, public_key, PUBLIC_BYTES, &message) ==
        ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_bliss_verify(&bliss, seed, 1, public_key, PUBLIC_BYTES, NULL) == ZQSIG_BAD_ARGUMENT);
  bliss.set = (zqsig_bliss_set)2;
  CHECK(verify() == ZQSIG_BAD_ARGUMENT);
  bliss.set = good.set == ZQSIG_BLISS_I ? ZQSIG_BLISS_B_I : ZQSIG_BLISS_I;
  CHECK(verify() == ZQSIG_BAD_KEY && sign() == ZQSIG_BAD_KEY);
  bliss = good;
  CHECK(verify_these(NULL, 0) == ZQSIG_INVALID_SIGNATURE);
  CHECK(verify_these(NULL, 1) == ZQSIG_BAD_ARGUMENT && sign_with(NULL, 0) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_bliss_sign(&bliss, signature, capacity, &signature_bytes, private_key, private_bytes,
                         &message, NULL, NULL) == ZQSIG_NO_RANDOMNESS);
  capacity--;
  CHECK(sign() == ZQSIG_BAD_ARGUMENT);
  capacity++;
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
    message = bad[i];
    CHECK(sign() == ZQSIG_BAD_ARGUMENT && verify() == ZQSIG_BAD_ARGUMENT);
  }
}

CASE(accelerator_errors) {
  const unsigned settings[] = {ZQSIG_OFFLOAD_NTT, ZQSIG_OFFLOAD_KECCAK, ZQSIG_OFFLOAD_GAUSS,
                               ZQSIG_OFFLOAD_FULL};
  message.hash = ZQSIG_SHAKE256;
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
    const zqsig_status others = settings[i] == ZQSIG_OFFLOAD_GAUSS ? ZQSIG_OK : ZQSIG_ACCEL_TIMEOUT;
    bliss.accel = NULL;
    bliss.sampler = NULL;
    CHECK(keygen() == ZQSIG_OK && sign() == ZQSIG_OK);
    bliss.accel = broken_logic(settings[i]);
    CHECK(verify() == others);
    CHECK(sign() == ZQSIG_ACCEL_TIMEOUT && all_zero(signature, capacity));
    CHECK(all_zero(bliss.workspace, WORKSPACE_BYTES) || settings[i] != ZQSIG_OFFLOAD_GAUSS);
    bliss.sampler = zqsig_bliss_leaky_sampler(ZQSIG_BLISS_BERNOULLI);
    CHECK(sign() == (settings[i] & ZQSIG_OFFLOAD_GAUSS ? ZQSIG_BAD_ARGUMENT : ZQSIG_ACCEL_TIMEOUT));
    CHECK(keygen() == others && all_zero(private_key, private_bytes) == (others != ZQSIG_OK));
  }
}

/* Its z is short, and its indices have not been read. */
CASE(a_byte_too_many_ends_the_work) {
  uint8_t *const longer = copy_of(signature, signature_bytes, signature_bytes + 1);
  bliss.accel = broken_logic(ZQSIG_OFFLOAD_NTT);
  CHECK(verify_these(longer, signature_bytes + 1) == ZQSIG_INVALID_SIGNATURE);
  release(longer);
}

CASE(every_sampler_and_primitive) {
  for (int id = 0; id <= ZQSIG_BLISS_ZIGGURAT_512; id++) {
    bliss.sampler = zqsig_bliss_leaky_sampler((zqsig_bliss_sampler_id)id);
    CHECK(sign() == ZQSIG_OK && all_zero(bliss.workspace, WORKSPACE_BYTES) && verify() == ZQSIG_OK);
    CHECK(zq_bliss_bench_table_bytes(&bliss) >= 336);
    for (zq_bliss_primitive step = 0; step <= ZQ_BLISS_BENCH_KECCAK; step++) {
      uint32_t bits = 0;
      CHECK(zq_bliss_bench_prepare(&bliss, step, seed) == ZQSIG_OK);
      CHECK(zq_bliss_bench_run(&bliss, step, &bits) == ZQSIG_OK);
      CHECK(step == ZQ_BLISS_BENCH_GAUSS_1024 ? bits > 9 * 1024 : bits == 0);
    }
  }
}

/* With the secrets marked undefined, Valgrind reports any branch or address that depends on them.
 */
CASE(constant_time) {
  CHECK(RUNNING_ON_VALGRIND);
  VALGRIND_MAKE_MEM_UNDEFINED(seed, sizeof seed);
  CHECK(keygen() == ZQSIG_OK && import(private_key, private_bytes) == ZQSIG_OK);
  CHECK(sign() == ZQSIG_OK && verify() == ZQSIG_OK);
  message.hash = ZQSIG_SHAKE256;
  CHECK(sign() == ZQSIG_OK && verify() == ZQSIG_OK);
}

CASE(leaky_sampler) {
  bliss.sampler = zqsig_bliss_leaky_sampler(ZQSIG_BLISS_CDT);
  run_constant_time();
}
