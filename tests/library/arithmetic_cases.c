#include <stdlib.h>
#include <string.h>

#include "example.h"
#include "mldsa/hints.h"
#include "mldsa/packing.h"
#include "mldsa/portable_sample.h"
#include "mldsa/ring.h"
#include "mldsa/rounding.h"
#include "mldsa/tuned.h"
#include "mock_accel.h"

enum { N = ZQ_MLDSA_N, Q = ZQ_MLDSA_Q, LONGEST = 8, PATTERNS = 5 };

static void fill_pattern(zq_poly *polys, int pattern, int32_t top) {
  for (size_t p = 0; p < LONGEST; p++) {
    for (size_t i = 0; i < N; i++) {
      const int32_t choices[PATTERNS] = {top, -top, i % 2 ? top : -top,
                                         next_random() % 2 ? top : -top,
                                         (int32_t)(next_random() % (2U * top + 1)) - top};
      polys[p].at[i] = choices[pattern];
    }
  }
}

static zq_poly schoolbook(const zq_poly *a, const zq_poly *b) {
  zq_poly out;
  for (size_t k = 0; k < N; k++) {
    int64_t sum = 0;
    for (size_t p = 0; p < LONGEST; p++) {
      for (size_t i = 0; i < N; i++) {
        sum += (int64_t)a[p].at[i] * b[p].at[(k - i) % N] * (i <= k ? 1 : -1);
      }
    }
    out.at[k] = (int32_t)((sum % Q + Q) % Q);
  }
  return out;
}

TEST(products_match_schoolbook_on_any_mix_of_back_ends) {
  zqsig_accel accel = {.offload = ZQSIG_OFFLOAD_NTT};
  zq_poly a[LONGEST];
  zq_poly b[LONGEST];
  for (int i = 0; i < PATTERNS * PATTERNS; i++) {
    fill_pattern(a, i / PATTERNS, Q - 1);
    fill_pattern(b, i % PATTERNS, Q - 1);
    const zq_poly expected = schoolbook(a, b);
    CHECK(zq_ring_ntt(NULL, a, LONGEST) == ZQSIG_OK);
    CHECK(zq_ring_ntt(i % 2 == 0 ? NULL : &accel, b, LONGEST) == ZQSIG_OK);
    CHECK(zq_norm_below(a, ZQ_RING_NTT_BOUND));
    zq_poly in_software;
    zq_poly offloaded;
    CHECK(zq_ring_product(NULL, &in_software, a, b, LONGEST) == ZQSIG_OK);
    CHECK(zq_ring_product(&accel, &offloaded, a, b, LONGEST) == ZQSIG_OK);
    CHECK(same(&in_software, &expected, sizeof expected));
    CHECK(same(&offloaded, &expected, sizeof expected));
  }
}

TEST(the_longest_sum_of_the_largest_transforms_does_not_overflow) {
  zqsig_accel accel = {.offload = ZQSIG_OFFLOAD_NTT};
  zq_poly a[LONGEST];
  zq_poly b[LONGEST];
  for (int i = 0; i < 200 * PATTERNS; i++) {
    fill_pattern(a, 0, ZQ_RING_NTT_BOUND - 1 - i / PATTERNS);
    fill_pattern(b, i % PATTERNS, ZQ_RING_NTT_BOUND - 1);
    zq_poly got;
    zq_poly expected;
    CHECK(zq_ring_product(NULL, &got, a, b, LONGEST) == ZQSIG_OK);
    CHECK(zq_ring_product(&accel, &expected, a, b, LONGEST) == ZQSIG_OK);
    CHECK(same(&got, &expected, sizeof got));
  }
}

static int32_t centred_remainder(int32_t value, int32_t modulus) {
  const int32_t rest = value % modulus;
  return rest > modulus / 2 ? rest - modulus : rest;
}

TEST(rounding_follows_the_standard_for_every_input) {
  for (size_t s = 0; s < 2; s++) { /* the third set rounds as the second */
    const zq_mldsa_params *params = zq_mldsa_params_of(all_sets[s]);
    const int32_t step = 2 * params->gamma2;
    const int32_t values = (Q - 1) / step;
    for (int32_t r = 0; r < Q; r++) {
      const int32_t rest = centred_remainder(r, step);
      const bool wraps = r - rest == Q - 1;
      const int32_t high = wraps ? 0 : (r - rest) / step;
      const int32_t low = rest - wraps;
      const zq_split split = zq_decompose(params, r);
      CHECK(split.high == high && split.low == low);
      CHECK(zq_use_hint(params, r, false) == high);
      CHECK(zq_use_hint(params, r, true) == (high + values + (low > 0 ? 1 : -1)) % values);
    }
  }
  for (int32_t r = 0; r < Q; r++) {
    const zq_split split = zq_power2round(r);
    CHECK(split.low == centred_remainder(r, 8192) && split.high * 8192 + split.low == r);
    CHECK(zq_ring_centre(r) == centred_remainder(r, Q));
  }
}

TEST(tuned_rounding_matches_portable_c_for_every_input) {
  uint8_t indices[N];
  uint8_t got[ZQ_MLDSA_MAX_W1_BYTES];
  uint8_t expected[sizeof got];
  for (size_t i = 0; i < 4 * (size_t)(Q / N + 1); i++) {
    const zq_mldsa_params *params = zq_mldsa_params_of(all_sets[i % 2]);
    const bool hint = i % 4 >= 2;
    zq_poly w, w1;
    for (size_t j = 0; j < N; j++) {
      indices[j] = (uint8_t)j;
      w.at[j] = (int32_t)((i / 4 * N + j) % Q);
      w1.at[j] = zq_use_hint(params, w.at[j], hint);
    }
    zq_pack(expected, &w1, params->w1_bits);
    zq_tuned_use_hints(params, got, &w, indices, hint ? N : 0);
    CHECK(same(got, expected, params->w1_bytes));
  }
}

TEST(a_norm_fails_on_equality_in_every_place) {
  for (size_t i = 0; i < N; i++) {
    for (int32_t value = -101; value <= 101; value++) {
      zq_poly poly = {{0}};
      poly.at[i] = value;
      CHECK(zq_norm_below(&poly, 100) == (abs(value) < 100));
    }
  }
}

TEST(hints_have_exactly_one_encoding) {
  size_t accepted = 0;
  size_t refused = 0;
  for (size_t s = 0; s < COUNT(all_sets); s++) {
    const zq_mldsa_params *params = zq_mldsa_params_of(all_sets[s]);
    const size_t bytes = (size_t)params->omega + params->k;
    const size_t bitmap_bytes = (size_t)params->k * ZQ_MLDSA_HINT_BITMAP_BYTES;
    uint8_t *bitmap = (uint8_t *)allocate(bitmap_bytes + 1) + 1;
    uint8_t *decoded = allocate(bitmap_bytes);
    uint8_t *encoded = allocate(bytes);
    uint8_t *again = allocate(bytes);

    for (size_t count = 0; count <= params->omega; count++) {
      CHECK(zq_mldsa_encode_hints(params, encoded, bitmap) && encoded[bytes - 1] == count);
      CHECK(zq_mldsa_decode_hints(params, decoded, encoded) && same(decoded, bitmap, bitmap_bytes));
      /* Whatever still decodes after a change must be what the encoder would write. */
      for (size_t at = 0; at < bytes; at++) {
        const uint8_t was = encoded[at];
        const int changes[] = {0, 255, was + 1, was - 1, encoded[(at + 1) % bytes]};
        for (size_t c = 0; c < COUNT(changes); c++) {
          encoded[at] = (uint8_t)changes[c];
          const bool decodes = zq_mldsa_decode_hints(params, decoded, encoded);
          CHECK(!decodes ||
                (zq_mldsa_encode_hints(params, again, decoded) && same(again, encoded, bytes)));
          CHECK(zq_mldsa_hints_are_canonical(params, encoded) == decodes);
          accepted += decodes;
          refused += !decodes;
        }
        encoded[at] = was;
      }
      size_t bit = 0;
      do {
        bit = next_random() % (8 * bitmap_bytes);
      } while (bitmap[bit / 8] >> bit % 8 & 1);
      bitmap[bit / 8] |= (uint8_t)(1U << bit % 8);
    }
    CHECK(!zq_mldsa_encode_hints(params, encoded, bitmap) && all_zero(encoded, bytes));
  }
  CHECK(accepted > 1000 && refused > 1000);
}

/* The samplers get chosen bytes in place of SHAKE's, to reach refills that no known seed reaches.
 */
static uint8_t script[8 * 168];
static const uint8_t any_seed[64];

static zq_mldsa_job scripted(zqsig_accel *accel, zqsig_mldsa_set set) {
  *accel = (zqsig_accel){.offload = ZQSIG_OFFLOAD_KECCAK, .script = script};
  return (zq_mldsa_job){.params = zq_mldsa_params_of(set), .accel = accel};
}

TEST(the_uniform_sampler_refills_and_gives_up) {
  zqsig_accel accel;
  zq_poly poly;
  zq_mldsa_job job = scripted(&accel, ZQSIG_MLDSA_44);
  zq_mldsa_params one_column = *job.params;
  one_column.l = 1;
  for (size_t rejected = 0; rejected <= sizeof script / 3 - N + 1; rejected++) {
    for (size_t i = 0; i < sizeof script / 3; i++) {
      const uint32_t value = (i < rejected ? Q : Q - 1 - (uint32_t)(i - rejected)) | 1U << 23;
      for (size_t byte = 0; byte < 3; byte++) {
        script[3 * i + byte] = (uint8_t)(value >> (8 * byte));
      }
    }
    job = scripted(&accel, ZQSIG_MLDSA_44);
    job.params = &one_column;
    const bool enough = rejected + N <= sizeof script / 3;
    CHECK(zq_sample_matrix_row(&job, &poly, any_seed, 0) == (enough ? ZQSIG_OK : ZQSIG_LOOP_LIMIT));
    for (int32_t i = 0; enough && i < N; i++) {
      CHECK(poly.at[i] == Q - 1 - i);
    }
  }
}

TEST(the_secret_sampler_refills_and_gives_up) {
  zqsig_accel accel;
  zq_poly poly;
  for (size_t s = 0; s < 2; s++) {
    const int32_t eta = zq_mldsa_params_of(all_sets[s])->eta;
    const int32_t limit = eta == 2 ? 15 : 9;
    for (size_t rejected = 0; rejected <= 481; rejected++) {
      memset(script, limit * 0x11, sizeof script);
      for (int32_t i = 0; i < N / 2; i++) {
        script[rejected + (size_t)i] = (uint8_t)(2 * i % limit | (2 * i + 1) % limit << 4);
      }
      const zq_mldsa_job job = scripted(&accel, all_sets[s]);
      CHECK(zq_sample_secret(&job, &poly, any_seed, 0) == ZQSIG_OK);
      for (int32_t i = 0; i < N; i++) {
        CHECK(poly.at[i] == eta - i % limit % (2 * eta + 1));
      }
    }
    memset(script, 0xFF, sizeof script);
    const zq_mldsa_job job = scripted(&accel, all_sets[s]);
    CHECK(zq_sample_secret(&job, &poly, any_seed, 0) == ZQSIG_LOOP_LIMIT);
  }
}

TEST(the_challenge_sampler_refills_and_gives_up) {
  enum { TAU = 60 };
  zqsig_accel accel;
  zq_poly poly;
  for (size_t rejected = 0; rejected <= 221; rejected++) {
    memset(script, N - TAU + 1, sizeof script); /* one past the first place */
    memset(script, 0xAA, 8);
    for (size_t i = 0; i < TAU; i++) {
      script[8 + rejected + i] = (uint8_t)i;
    }
    const zq_mldsa_job job = scripted(&accel, ZQSIG_MLDSA_87);
    CHECK(zq_sample_challenge(&job, &poly, any_seed) == ZQSIG_OK);
    for (int32_t i = 0; i < N; i++) {
      CHECK(poly.at[i] == (i < TAU ? 1 - 2 * (i % 2) : 0));
    }
  }
  memset(script, 0xFF, sizeof script);
  const zq_mldsa_job job = scripted(&accel, ZQSIG_MLDSA_87);
  CHECK(zq_sample_challenge(&job, &poly, any_seed) == ZQSIG_LOOP_LIMIT);
}
