#include <string.h>

#include "example.h"
#include "mock_accel.h"
#include "zqsig/hash.h"

enum { LONG = 3 * 168 + 9 };

static void check_splits(zqsig_accel *accel, zqsig_hash_id id) {
  uint8_t in[LONG];
  uint8_t whole[ZQSIG_MAX_DIGEST_BYTES];
  uint8_t split[ZQSIG_MAX_DIGEST_BYTES];
  const size_t bytes = zqsig_hash_bytes(id);
  fill_random(in, sizeof in);
  CHECK(zqsig_hash_digest(NULL, id, whole, bytes, in, sizeof in) == ZQSIG_OK);
  for (size_t cut = 0; cut <= sizeof in; cut++) {
    zqsig_hash hash;
    zqsig_hash_start(&hash, accel, id);
    zqsig_hash_update(&hash, in, cut);
    zqsig_hash_update(&hash, NULL, 0);
    zqsig_hash_update(&hash, in + cut, sizeof in - cut);
    CHECK(zqsig_hash_finish(&hash, split, bytes) == ZQSIG_OK);
    CHECK(same(whole, split, bytes) && all_zero(&hash, sizeof hash));
  }
}

TEST(input_may_be_split_anywhere) {
  zqsig_accel accel = {.offload = ZQSIG_OFFLOAD_KECCAK};
  for (zqsig_hash_id id = ZQSIG_SHA256; id <= ZQSIG_SHAKE256; id++) {
    check_splits(NULL, id);
    check_splits(&accel, id);
  }
  CHECK(accel.longest_run == LONG / 72);
}

TEST(output_may_be_split_anywhere) {
  zqsig_accel accel = {.offload = ZQSIG_OFFLOAD_KECCAK};
  uint8_t whole[LONG];
  uint8_t split[LONG];
  for (zqsig_hash_id id = ZQSIG_SHAKE128; id <= ZQSIG_SHAKE256; id++) {
    CHECK(zqsig_hash_digest(NULL, id, whole, LONG, NULL, 0) == ZQSIG_OK);
    for (size_t i = 0; i <= (size_t)2 * LONG + 1; i++) {
      const size_t cut = i / 2;
      zqsig_hash hash;
      zqsig_hash_start(&hash, i % 2 == 0 ? NULL : &accel, id);
      zqsig_hash_squeeze(&hash, split, cut);
      CHECK(zqsig_hash_finish(&hash, split + cut, LONG - cut) == ZQSIG_OK);
      CHECK(same(whole, split, LONG));
    }
  }
  CHECK(accel.longest_run == 3);
}

static void check_spoilt(zqsig_hash *hash, zqsig_status expected) {
  uint8_t out[32];
  memset(out, 0xFF, sizeof out);
  CHECK(zqsig_hash_update(hash, out, 1) == expected);
  CHECK(zqsig_hash_finish(hash, out, sizeof out) == expected);
  CHECK(all_zero(out, sizeof out) && all_zero(hash, sizeof *hash));
}

TEST(misuse_of_a_hash_sticks) {
  uint8_t out[LONG] = {0};
  zqsig_hash hash;
  memset(&hash, 0, sizeof hash);
  check_spoilt(&hash, ZQSIG_BAD_ARGUMENT);

  CHECK(zqsig_hash_start(&hash, NULL, ZQSIG_SHAKE256 + 1) == ZQSIG_BAD_ARGUMENT);
  check_spoilt(&hash, ZQSIG_BAD_ARGUMENT);

  zqsig_hash_start(&hash, NULL, ZQSIG_SHA256);
  CHECK(zqsig_hash_update(&hash, NULL, 1) == ZQSIG_BAD_ARGUMENT);
  check_spoilt(&hash, ZQSIG_BAD_ARGUMENT);

  zqsig_hash_start(&hash, NULL, ZQSIG_SHA3_256);
  CHECK(zqsig_hash_squeeze(&hash, out, 1) == ZQSIG_BAD_ARGUMENT);
  check_spoilt(&hash, ZQSIG_BAD_ARGUMENT);

  zqsig_hash_start(&hash, NULL, ZQSIG_SHAKE128);
  CHECK(zqsig_hash_squeeze(&hash, out, 1) == ZQSIG_OK);
  check_spoilt(&hash, ZQSIG_BAD_ARGUMENT);

  zqsig_accel accel = {.offload = ZQSIG_OFFLOAD_KECCAK, .fail_at = 1};
  zqsig_hash_start(&hash, &accel, ZQSIG_SHAKE128);
  CHECK(zqsig_hash_update(&hash, out, sizeof out) == ZQSIG_ACCEL_TIMEOUT);
  check_spoilt(&hash, ZQSIG_ACCEL_TIMEOUT);

  CHECK(zqsig_hash_digest(NULL, ZQSIG_SHA512, out, 63, NULL, 0) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_hash_digest(NULL, ZQSIG_SHA3_224, out, 29, NULL, 0) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_hash_digest(NULL, ZQSIG_SHAKE128, NULL, 1, NULL, 0) == ZQSIG_BAD_ARGUMENT);
  CHECK(zqsig_hash_finish(NULL, out, 32) == ZQSIG_BAD_ARGUMENT);
}
