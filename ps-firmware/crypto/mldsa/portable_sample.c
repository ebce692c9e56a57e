#include "mldsa/portable_sample.h"

#include <stdbool.h>

#include "common/bytes.h"
#include "common/secret.h"
#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/packing.h"

enum {
  /* FIPS 204 lets a sampler give up after 894, 481 or 221 bytes, which a true XOF passes with a
   * probability below 2^-256. A broken accelerator could do so for ever. */
  MAX_BLOCKS = 8,
  /* The first run is what a polynomial cannot do without, so the logic is asked once. */
  MATRIX_BLOCKS = 5,
  MASK_BLOCKS = 5
};

/* A sampler's output of SHAKE: a first run of blocks, then one block at a time. */
typedef struct {
  zqsig_sponge sponge;
  size_t blocks;
  size_t length;
  uint8_t bytes[MATRIX_BLOCKS * ZQ_SHAKE128_RATE];
} source;

static void source_start(source *from, zqsig_accel *accel, uint8_t rate, const uint8_t *seed,
                         size_t seed_bytes) {
  zq_sponge_start(&from->sponge, accel, rate, ZQ_SHAKE_SUFFIX);
  zq_sponge_absorb(&from->sponge, seed, seed_bytes);
  from->blocks = 0;
}

static void source_add_nonce(source *from, size_t nonce) {
  const uint8_t encoded[2] = {(uint8_t)nonce, (uint8_t)(nonce >> 8)};
  zq_sponge_absorb(&from->sponge, encoded, sizeof encoded);
}

static zqsig_status source_fill(source *from, size_t first_run) {
  const size_t blocks = from->blocks == 0 ? first_run : 1;
  from->blocks += blocks;
  from->length = blocks * from->sponge.rate;
  return from->blocks > MAX_BLOCKS ? ZQSIG_LOOP_LIMIT
                                   : zq_sponge_squeeze(&from->sponge, from->bytes, from->length);
}

static zqsig_status draw_uniform(source *from, zq_poly *poly) {
  for (size_t filled = 0; filled < ZQ_MLDSA_N;) {
    ZQ_TRY(source_fill(from, MATRIX_BLOCKS));
    const uint8_t *const end = from->bytes + from->length; /* a block holds whole candidates */
    for (const uint8_t *in = from->bytes; in < end && filled < ZQ_MLDSA_N; in += 3) {
      const int32_t candidate = in[0] | in[1] << 8 | (in[2] & 0x7F) << 16;
      if (candidate < ZQ_MLDSA_Q) {
        poly->at[filled++] = candidate;
      }
    }
  }
  return ZQSIG_OK;
}

zqsig_status zq_sample_matrix_row(const zq_mldsa_job *job, zq_poly *polys, const uint8_t *rho,
                                  size_t row) {
  source from;
  for (size_t column = 0; column < job->params->l; column++) {
    source_start(&from, zq_mldsa_hasher(job), ZQ_SHAKE128_RATE, rho, ZQ_MLDSA_RHO_BYTES);
    source_add_nonce(&from, row << 8 | column);
    ZQ_TRY(draw_uniform(&from, &polys[column]));
  }
  return ZQSIG_OK;
}

static zqsig_status draw_secret(source *from, zq_poly *poly, int32_t eta) {
  const int32_t limit = eta == 2 ? 15 : 9;
  for (size_t filled = 0; filled < ZQ_MLDSA_N;) {
    ZQ_TRY(source_fill(from, eta == 2 ? 1 : 2));
    for (size_t i = 0; i < 2 * from->length && filled < ZQ_MLDSA_N; i++) {
      const int32_t nibble = from->bytes[i / 2] >> (4 * (i % 2)) & 0xF;
      int32_t accepted = zq_negative_mask(nibble - limit);
      ZQ_DECLASSIFY(&accepted, sizeof accepted);
      if (accepted != 0) {
        const int32_t fives = eta == 2 ? nibble * 13 >> 6 : 0; /* nibble / 5, without a divide */
        poly->at[filled++] = eta - (nibble - 5 * fives);
      }
    }
  }
  return ZQSIG_OK;
}

zqsig_status zq_sample_secret(const zq_mldsa_job *job, zq_poly *poly, const uint8_t *seed,
                              size_t nonce) {
  source from;
  source_start(&from, zq_mldsa_hasher(job), ZQ_SHAKE256_RATE, seed, ZQ_MLDSA_SECRET_SEED_BYTES);
  source_add_nonce(&from, nonce);
  const zqsig_status status = draw_secret(&from, poly, job->params->eta);
  zq_wipe(&from, sizeof from);
  return status;
}

zqsig_status zq_sample_mask(const zq_mldsa_job *job, zq_poly *poly, const uint8_t *seed,
                            size_t nonce) {
  source from;
  source_start(&from, zq_mldsa_hasher(job), ZQ_SHAKE256_RATE, seed, ZQ_MLDSA_SECRET_SEED_BYTES);
  source_add_nonce(&from, nonce);
  const zqsig_status status = source_fill(&from, MASK_BLOCKS);
  if (status == ZQSIG_OK) {
    zq_unpack_signed(poly, from.bytes, job->params->z_bits, job->params->gamma1);
  }
  zq_wipe(&from, sizeof from);
  return status;
}

zqsig_status zq_sample_challenge(const zq_mldsa_job *job, zq_poly *poly, const uint8_t *challenge) {
  source from;
  source_start(&from, zq_mldsa_hasher(job), ZQ_SHAKE256_RATE, challenge,
               job->params->challenge_bytes);
  ZQ_TRY(source_fill(&from, 1));
  uint64_t signs = zq_load64(from.bytes);
  size_t next = sizeof signs;

  *poly = (zq_poly){{0}};
  for (size_t i = (size_t)ZQ_MLDSA_N - job->params->tau; i < ZQ_MLDSA_N;) {
    if (next == from.length) {
      ZQ_TRY(source_fill(&from, 1));
      next = 0;
    }
    const size_t place = from.bytes[next++];
    if (place <= i) {
      poly->at[i++] = poly->at[place];
      poly->at[place] = 1 - 2 * (int32_t)(signs & 1);
      signs >>= 1;
    }
  }
  return ZQSIG_OK;
}
