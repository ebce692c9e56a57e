/* Exact products with the challenge, as sums of shifted copies. Those of s1 and s2 are so small
 * that they are taken mod 2^8, four to a word, and need no transform of either factor. */
#include "mldsa/backend.h"

#if ZQ_ARMV7M

#include "common/armv7m_windows.h"

enum { N = 256, PACKED_WORDS = N / 4 };

/* Byte k of word 256 + i becomes eta - s[i + 64 k], for i from -256 to 63; x^256 = -1. */
void zq_mldsa_secret_windows_2(uint32_t table[320], const uint8_t *packed);
void zq_mldsa_secret_windows_4(uint32_t table[320], const uint8_t *packed);

/* out[i + 64 k] becomes byte k of out[192 + i], less 128. The second adds that of out[128 + i]. */
void zq_mldsa_spread_1(int32_t out[256]);
void zq_mldsa_spread_2(int32_t out[256]);

static const uint32_t **list_windows(const uint32_t **next, const uint32_t *origin,
                                     const uint8_t *place, const uint8_t *end) {
  while (place != end) {
    *next++ = origin - *place++;
  }
  *next = NULL;
  return next + 1;
}

/* Each byte becomes 128 + its part of c s, taking the places from `first` to before `end`. */
static void sum_bytes(int32_t *sums, const zq_sparse_challenge *c, size_t first, size_t end,
                      const uint32_t *table, unsigned eta) {
  const uint32_t *windows[sizeof c->places + 2];
  const size_t border = c->negatives < first ? first : c->negatives > end ? end : c->negatives;
  const uint32_t start = 128 + eta * (uint32_t)((end - border) - (border - first));

  /* The table holds eta - s, so the negative places are the ones to add. */
  const uint32_t **rest = list_windows(windows, table + N, c->places + first, c->places + border);
  list_windows(rest, table + N, c->places + border, c->places + end);
  zq_sum_windows((uint32_t *)sums, PACKED_WORDS, windows, start * 0x01010101U);
}

void zq_mldsa_times_secret(int32_t out[256], const zq_sparse_challenge *c, const uint8_t *packed,
                           unsigned eta, uint32_t scratch[320]) {
  int32_t *const last_quarter = out + N - PACKED_WORDS;
  if (eta == 2) {
    zq_mldsa_secret_windows_2(scratch, packed);
    sum_bytes(last_quarter, c, 0, c->count, scratch, eta);
    zq_mldsa_spread_1(out);
  } else { /* a byte has room for only half of the terms */
    zq_mldsa_secret_windows_4(scratch, packed);
    sum_bytes(last_quarter, c, 0, c->count / 2, scratch, eta);
    sum_bytes(last_quarter - PACKED_WORDS, c, c->count / 2, c->count, scratch, eta);
    zq_mldsa_spread_2(out);
  }
}

void zq_mldsa_times_wide(int32_t out[256], const zq_sparse_challenge *c, int32_t doubled[512]) {
  const uint32_t *windows[sizeof c->places + 2];
  const uint32_t *const origin = (const uint32_t *)doubled + N;
  const uint8_t *const border = c->places + c->negatives;

#pragma GCC unroll 4
  for (size_t i = 0; i < N; i++) {
    doubled[i] = -doubled[N + i];
  }
  list_windows(list_windows(windows, origin, border, c->places + c->count), origin, c->places,
               border);
  zq_sum_windows((uint32_t *)out, N, windows, 0);
}

#endif
