#include "mldsa/private_key.h"

#include "common/blank.h"
#include "common/build.h"
#include "common/bytes.h"
#include "common/secret.h"

/* Positive if a field of s1 or s2, which is eta less the coefficient, is above 2 eta. */
static uint32_t out_of_range(const zq_mldsa_params *params, const uint8_t *private_key) {
  const uint8_t *at = private_key + ZQ_MLDSA_PRIVATE_S1_OFFSET;
  const uint8_t *const end = private_key + params->private_t0_offset;
  uint32_t faults = 0;
  if (params->eta == 4) {
    for (; at != end; at += 4) { /* a top bit, and any other */
      const uint32_t fields = zq_load32(at);
      faults |= fields & ((fields & 0x77777777) + 0x77777777);
    }
    return faults >> 3 & 0x11111111;
  }
  for (; at != end; at += 24) {
    ZQ_UNROLLED
    for (size_t i = 0; i < 24; i += 3) { /* the last word takes in a byte of t0, which is ignored */
      const uint32_t fields = zq_load32(at + i);
      faults = zq_opaque(faults | (fields >> 2 & (fields | fields >> 1)));
    }
  }
  return faults & 0x249249;
}

static zqsig_status judge(int32_t faults) {
  return zq_show_negative(faults) ? ZQSIG_BAD_KEY : ZQSIG_OK;
}

zqsig_status zq_mldsa_check_form(const zq_mldsa_params *params, const uint8_t *private_key) {
  const int32_t blank = zq_blank_mask(private_key, params->private_key_bytes);
  return judge(blank | -(int32_t)out_of_range(params, private_key));
}

zqsig_status zq_mldsa_check_seeds(const uint8_t *private_key) {
  return judge(zq_blank_mask(private_key, ZQ_MLDSA_PRIVATE_S1_OFFSET));
}
