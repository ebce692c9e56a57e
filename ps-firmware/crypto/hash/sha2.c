/* SHA-224 and SHA-256 keep their 32-bit chaining words in the low halves of `chain`. */
#include "hash/sha2.h"

#include <stdbool.h>
#include <string.h>

#include "common/bytes.h"
#include "hash/sha256.h"
#include "hash/sha2_tables.h"

static bool is_narrow(zqsig_hash_id id) {
  return id == ZQSIG_SHA224 || id == ZQSIG_SHA256;
}

static size_t block_bytes(zqsig_hash_id id) {
  return is_narrow(id) ? 64 : 128;
}

static uint64_t rotate64(uint64_t word, unsigned bits) {
  return word >> bits | word << (64 - bits);
}

static void compress256(uint64_t chain[8], const uint8_t *block) {
  uint32_t narrow[8];
  for (size_t i = 0; i < 8; i++) {
    narrow[i] = (uint32_t)chain[i];
  }
  zq_sha256_compress(narrow, block, 1);
  for (size_t i = 0; i < 8; i++) {
    chain[i] = narrow[i];
  }
}

static void compress512(uint64_t chain[8], const uint8_t *block) {
  uint64_t w[16];
  uint64_t v[8];
  for (size_t i = 0; i < 8; i++) {
    v[i] = chain[i];
  }
  for (size_t t = 0; t < 80; t++) {
    if (t < 16) {
      w[t] = (uint64_t)zq_load_big32(block + 8 * t) << 32 | zq_load_big32(block + 8 * t + 4);
    } else {
      const uint64_t far = w[(t - 15) % 16];
      const uint64_t near = w[(t - 2) % 16];
      w[t % 16] += w[(t - 7) % 16] + (rotate64(far, 1) ^ rotate64(far, 8) ^ far >> 7) +
                   (rotate64(near, 19) ^ rotate64(near, 61) ^ near >> 6);
    }
    const uint64_t t1 = v[7] + (rotate64(v[4], 14) ^ rotate64(v[4], 18) ^ rotate64(v[4], 41)) +
                        ((v[4] & v[5]) ^ (~v[4] & v[6])) + zq_sha2_round_constants[t] + w[t % 16];
    const uint64_t t2 = (rotate64(v[0], 28) ^ rotate64(v[0], 34) ^ rotate64(v[0], 39)) +
                        ((v[0] & v[1]) | (v[2] & (v[0] | v[1])));
    v[7] = v[6], v[6] = v[5], v[5] = v[4], v[4] = v[3] + t1;
    v[3] = v[2], v[2] = v[1], v[1] = v[0], v[0] = t1 + t2;
  }
  for (size_t i = 0; i < 8; i++) {
    chain[i] += v[i];
  }
}

/* FIPS 180-4, 5.3.6: SHA-512/t starts from the hash of its own name. */
static void derive_initial_value(zqsig_sha2 *sha, const char name[12]) {
  for (size_t i = 0; i < 8; i++) {
    sha->chain[i] ^= 0xA5A5A5A5A5A5A5A5U;
  }
  zq_sha2_update(sha, ZQSIG_SHA512, (const uint8_t *)name, 11);
  zq_sha2_finish(sha, ZQSIG_SHA512, NULL, 0);
  sha->total_bytes = 0;
}

void zq_sha2_start(zqsig_sha2 *sha, zqsig_hash_id id) {
  const bool later_primes = id == ZQSIG_SHA224 || id == ZQSIG_SHA384;
  for (size_t i = 0; i < 8; i++) {
    const uint64_t root = zq_sha2_square_roots[later_primes ? i + 8 : i];
    if (is_narrow(id)) {
      sha->chain[i] = later_primes ? (uint32_t)root : root >> 32;
    } else {
      sha->chain[i] = root;
    }
  }
  sha->total_bytes = 0;
  if (id == ZQSIG_SHA512_224 || id == ZQSIG_SHA512_256) {
    derive_initial_value(sha, id == ZQSIG_SHA512_224 ? "SHA-512/224" : "SHA-512/256");
  }
}

void zq_sha2_update(zqsig_sha2 *sha, zqsig_hash_id id, const uint8_t *in, size_t bytes) {
  const size_t block = block_bytes(id);
  for (size_t done = 0; done < bytes;) {
    const size_t held = (size_t)sha->total_bytes & (block - 1);
    const size_t count = bytes - done < block - held ? bytes - done : block - held;
    if (count < block) {
      memcpy(sha->block + held, in + done, count);
    }
    if (held + count == block) {
      (is_narrow(id) ? compress256 : compress512)(sha->chain, held == 0 ? in + done : sha->block);
    }
    sha->total_bytes += count;
    done += count;
  }
}

void zq_sha2_finish(zqsig_sha2 *sha, zqsig_hash_id id, uint8_t *out, size_t bytes) {
  static const uint8_t padding[128] = {0x80};
  const size_t block = block_bytes(id);
  const size_t length_bytes = block / 8;

  uint8_t bit_count[16] = {0};
  bit_count[7] = (uint8_t)(sha->total_bytes >> 61);
  for (size_t i = 0; i < 8; i++) {
    bit_count[15 - i] = (uint8_t)((sha->total_bytes << 3) >> (8 * i));
  }
  const size_t overhang = ((size_t)sha->total_bytes + length_bytes) & (block - 1);
  zq_sha2_update(sha, id, padding, block - overhang);
  zq_sha2_update(sha, id, bit_count + sizeof bit_count - length_bytes, length_bytes);

  for (size_t i = 0; i < bytes; i++) {
    out[i] = (uint8_t)(is_narrow(id) ? sha->chain[i / 4] >> (24 - 8 * (i % 4))
                                     : sha->chain[i / 8] >> (56 - 8 * (i % 8)));
  }
}
