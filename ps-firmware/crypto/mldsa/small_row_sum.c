#include "mldsa/small_row_sum.h"

#include "common/multiply.h"
#include "common/try.h"
#include "hash/sponge.h"
#include "mldsa/ntt_tables.h"

/* a b / 2^32 mod q, below 0.52 q in size if |a| <= q and b is transformed. */
static inline int32_t long_product(int32_t a, int32_t b) {
  const int64_t product = (int64_t)a * b;
  const int32_t multiple = (int32_t)((uint32_t)product * (0U - ZQ_MLDSA_Q_INVERSE));
  return (int32_t)((product + (int64_t)multiple * ZQ_MLDSA_Q) >> 32);
}

#if ZQ_LONG_MULTIPLY_LEAKS
static ZQ_OWN_FRAME int32_t product_secret(int32_t a, int32_t b) {
  const int32_t multiple = (int32_t)((uint32_t)a * (uint32_t)b * ZQ_MLDSA_Q_INVERSE);
  return zq_high_word(a, b) - zq_high_word(multiple, ZQ_MLDSA_Q);
}

/* Apart, so that a scan of the object code finds long multiplies only under such a name. */
static ZQ_OWN_FRAME int32_t product_public(int32_t a, int32_t b) {
  return long_product(a, b);
}
#endif

static inline int32_t product(int32_t a, int32_t b, zq_secrecy secrecy) {
#if ZQ_LONG_MULTIPLY_LEAKS
  return secrecy == ZQ_PUBLIC ? product_public(a, b) : product_secret(a, b);
#else
  (void)secrecy;
  return long_product(a, b);
#endif
}

static inline int32_t get(const zq_row_sum *sum, size_t i) {
  return sum->high[i] * 65536 + sum->low[i];
}

static inline void put(zq_row_sum *sum, size_t i, int32_t value) {
  const int32_t reduced = zq_ring_reduce(value);
  sum->low[i] = (uint16_t)reduced;
  sum->high[i] = (int8_t)(reduced >> 16);
}

void zq_row_sum_store(zq_row_sum *sum, const zq_poly *poly) {
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    put(sum, i, poly->at[i]);
  }
}

void zq_row_sum_load(zq_poly *poly, const zq_row_sum *sum) {
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    poly->at[i] = get(sum, i);
  }
}

void zq_row_sum_multiply(zq_row_sum *sum, const zq_poly *poly) {
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    put(sum, i, product(get(sum, i), poly->at[i], ZQ_PUBLIC));
  }
}

void zq_row_sum_add_product(zq_row_sum *sum, const zq_poly *a, const zq_poly *b,
                            zq_secrecy secrecy) {
  for (size_t i = 0; i < ZQ_MLDSA_N; i++) {
    put(sum, i, get(sum, i) + product(a->at[i], b->at[i], secrecy));
  }
}

zqsig_status zq_row_sum_add_entry(zq_row_sum *sum, zqsig_sponge *xof, const zq_poly *b,
                                  zq_secrecy secrecy) {
  uint8_t bytes[24]; /* whole lanes, and whole candidates */
  size_t i = 0;
  for (size_t taken = 0; taken < ZQ_SAMPLER_MAX_BYTES; taken += sizeof bytes) {
    ZQ_TRY(zq_sponge_squeeze(xof, bytes, sizeof bytes));
    for (size_t at = 0; at < sizeof bytes; at += 3) {
      const int32_t candidate = zq_uniform_candidate(bytes + at);
      if (candidate < ZQ_MLDSA_Q) {
        put(sum, i, get(sum, i) + product(candidate, b->at[i], secrecy));
        if (++i == ZQ_MLDSA_N) {
          return ZQSIG_OK;
        }
      }
    }
  }
  return ZQSIG_LOOP_LIMIT;
}
