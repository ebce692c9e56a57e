/* NewHope-CCA-KEM, version 1.1. Only two polynomials are ever whole; the rest pass in runs. */
#include <string.h>

#include "common/secret.h"
#include "kem/packing.h"
#include "kem/schemes.h"
#include "newhope/poly.h"
#include "zqsig/kem.h"

enum { Q = ZQ_NEWHOPE_Q, RUN = ZQ_KEM_RUN, MESSAGE_BITS = 8 * ZQ_KEM_SEED_BYTES };
enum { SECRET_NONCE, ERROR_NONCE, MESSAGE_NONCE };
enum { KEYGEN_DOMAIN = 0x01, MESSAGE_DOMAIN = 0x04, DERIVATION_DOMAIN = 0x08 };

typedef struct {
  int16_t run[RUN];
  int16_t other[RUN];
  int16_t error[RUN];
  int16_t secret[]; /* n coefficients, and then the whole error */
} polys;

#define FITS(set, n) \
  (sizeof(zq_kem_scratch) + sizeof(polys) + sizeof(int16_t[2][n]) <= ZQSIG_KEM_WORKSPACE_BYTES(set))
_Static_assert(FITS(ZQSIG_NEWHOPE_512, 512) && FITS(ZQSIG_NEWHOPE_1024, 1024),
               "the header gives enough workspace");

static size_t degree(const zq_kem_job *job) {
  return job->params->coefficients;
}

static int16_t *error_of(const zq_kem_job *job) {
  return ((polys *)job->polys)->secret + degree(job);
}

static void start_in_domain(zq_kem_job *job, uint8_t domain, const uint8_t *seed) {
  zq_kem_start(job, ZQ_KEM_SHAKE256, &domain, 1);
  zq_kem_absorb(job, seed, ZQ_KEM_SEED_BYTES);
}

static ZQ_INLINE void sample_transforms(zq_kem_job *job) {
  polys *const p = job->polys;
  zq_newhope_sample_transform(job, p->secret, p->run, SECRET_NONCE);
  zq_newhope_sample_transform(job, error_of(job), p->run, ERROR_NONCE);
}

/* Leaves a run of a s + e in `run`, in [0, q), and that of s in `other`. */
static ZQ_INLINE void hide_secret(zq_kem_job *job, const uint8_t *seed, size_t first) {
  polys *const p = job->polys;
  zq_newhope_sample_public(job, p->run, seed, first);
  zq_newhope_gather(job, p->other, p->secret, first);
  zq_newhope_multiply(job, p->run, p->other);
  zq_newhope_gather(job, p->error, error_of(job), first);
  for (size_t i = 0; i < RUN; i++) {
    p->run[i] = zq_kem_lifted(p->run[i] + p->error[i], job->params->ring->one, Q);
  }
}

void zq_newhope_keygen(zq_kem_job *job, uint8_t *public_key, uint8_t *private_key,
                       const uint8_t *seed) {
  polys *const p = job->polys;
  uint8_t *const public_seed = job->scratch->derived.key;
  start_in_domain(job, KEYGEN_DOMAIN, seed);
  zq_kem_squeeze(job, &job->scratch->derived, (size_t)2 * ZQ_KEM_SEED_BYTES);
  ZQ_DECLASSIFY(public_seed, ZQ_KEM_SEED_BYTES);
  sample_transforms(job);
  for (size_t first = 0; first < degree(job); first += RUN) {
    hide_secret(job, public_seed, first);
    zq_kem_scale(job->params->ring, p->other, RUN, job->params->ring->one);
    public_key = zq_kem_pack(job, public_key, p->run, RUN, job->params->key_bits);
    private_key = zq_kem_pack(job, private_key, p->other, RUN, job->params->key_bits);
  }
  memcpy(public_key, public_seed, ZQ_KEM_SEED_BYTES);
}

/* Multiplies `other` by the next run of a packed transform, into the whole polynomial. */
static const uint8_t *multiply_packed(const zq_kem_job *job, const uint8_t *packed, size_t first) {
  polys *const p = job->polys;
  packed = zq_kem_unpack(job, p->run, packed, RUN, job->params->key_bits);
  zq_newhope_multiply(job, p->run, p->other);
  zq_newhope_scatter(job, p->secret, p->run, first);
  return packed;
}

/* From the message to the derived key and the whole ciphertext. */
static void encrypt(zq_kem_job *job, const uint8_t *public_key) {
  polys *const p = job->polys;
  zq_kem_scratch *const scratch = job->scratch;
  const uint8_t *const public_seed = public_key + zq_kem_packed_bytes(job->params);
  start_in_domain(job, DERIVATION_DOMAIN, scratch->message);
  zq_kem_absorb(job, scratch->key_hash, ZQ_KEM_SEED_BYTES);
  zq_kem_squeeze(job, &scratch->derived, sizeof scratch->derived);
  sample_transforms(job);
  for (size_t first = 0; first < degree(job); first += RUN) {
    hide_secret(job, public_seed, first);
    zq_kem_emit(job, p->run, RUN, job->params->u_bits);
    public_key = multiply_packed(job, public_key, first);
  }
  zq_newhope_inverse_ntt(job, p->secret);
  for (size_t first = 0; first < degree(job); first += RUN) {
    zq_newhope_sample_noise(job, p->run, MESSAGE_NONCE, first);
    zq_kem_unpack(job, p->other, scratch->message + first % MESSAGE_BITS / 8, RUN, 1);
    for (size_t i = 0; i < RUN; i++) {
      p->run[i] = (int16_t)(p->run[i] + p->secret[first + i] + p->other[i] * (Q / 2));
    }
    zq_kem_compress(job->params->ring, p->run, RUN, job->params->v_bits);
    zq_kem_emit(job, p->run, RUN, job->params->v_bits);
  }
  zq_kem_emit_bytes(job, scratch->derived.confirmation, ZQ_KEM_SEED_BYTES);
}

/* Each bit lies in n / 256 coefficients. It is 1 if, taken together, they are near q / 2. */
static ZQ_OWN_FRAME void decrypt(const zq_kem_job *job, const uint8_t *private_key) {
  polys *const p = job->polys;
  const uint8_t *ciphertext = job->expected;
  for (size_t first = 0; first < degree(job); first += RUN) {
    ciphertext = zq_kem_unpack(job, p->other, ciphertext, RUN, job->params->u_bits);
    private_key = multiply_packed(job, private_key, first);
  }
  zq_newhope_inverse_ntt(job, p->secret);

  int16_t *const distances = error_of(job);
  memset(distances, 0, sizeof(int16_t[MESSAGE_BITS]));
  for (size_t first = 0; first < degree(job); first += RUN) {
    int16_t *const sums = distances + first % MESSAGE_BITS;
    ciphertext = zq_kem_unpack(job, p->run, ciphertext, RUN, job->params->v_bits);
    zq_kem_decompress(job->params->ring, p->run, RUN, job->params->v_bits);
    for (size_t i = 0; i < RUN; i++) {
      const int32_t difference = p->secret[first + i] - p->run[i];
      const int32_t offset = difference + (zq_negative_mask(difference) & Q) - Q / 2;
      const int32_t sign = zq_negative_mask(offset);
      sums[i] = (int16_t)(sums[i] + ((offset ^ sign) - sign));
    }
  }
  const int32_t threshold = (int32_t)(degree(job) * Q / 1024);
  for (size_t i = 0; i < MESSAGE_BITS; i++) {
    distances[i] = (int16_t)-zq_negative_mask(distances[i] - threshold);
  }
  zq_kem_pack(job, job->scratch->message, distances, MESSAGE_BITS, 1);
}

/* The shared secret is the hash of the derived key and of the ciphertext's hash. */
static void bind_to(zq_kem_job *job, const uint8_t *ciphertext) {
  zq_kem_scratch *const scratch = job->scratch;
  zq_kem_start(job, ZQ_KEM_SHAKE256, ciphertext, job->params->ciphertext_bytes);
  zq_kem_squeeze(job, scratch->message, ZQ_KEM_SEED_BYTES);
  zq_kem_start(job, ZQ_KEM_SHAKE256, scratch->derived.key, ZQ_KEM_SEED_BYTES);
  zq_kem_absorb(job, scratch->message, ZQ_KEM_SEED_BYTES);
  zq_kem_squeeze(job, scratch->derived.key, ZQ_KEM_SEED_BYTES);
}

void zq_newhope_encapsulate(zq_kem_job *job, const uint8_t *public_key, const uint8_t *random) {
  const uint8_t *const ciphertext = job->out;
  start_in_domain(job, MESSAGE_DOMAIN, random);
  zq_kem_squeeze(job, job->scratch->message, ZQ_KEM_SEED_BYTES);
  encrypt(job, public_key);
  bind_to(job, ciphertext);
}

void zq_newhope_decapsulate(zq_kem_job *job, const uint8_t *private_key,
                            const uint8_t *rejection_seed) {
  const uint8_t *const ciphertext = job->expected;
  decrypt(job, private_key);
  encrypt(job, private_key + zq_kem_packed_bytes(job->params));
  zq_kem_reject_with(job, rejection_seed);
  bind_to(job, ciphertext);
}
