/* What can be checked of a private key for a thousandth of a signature's work. */
#ifndef ZQ_MLDSA_PRIVATE_KEY_H
#define ZQ_MLDSA_PRIVATE_KEY_H

#include <stdint.h>

#include "mldsa/params.h"
#include "zqsig/status.h"

/* ZQSIG_BAD_KEY if a part is blank, or s1 or s2 is out of range. Timing shows only the verdict. */
zqsig_status zq_mldsa_check_form(const zq_mldsa_params *params, const uint8_t *private_key);

/* For a prepared key, which passed that check: whether rho, K or tr has been erased since. */
zqsig_status zq_mldsa_check_seeds(const uint8_t *private_key);

#endif
