#ifndef ZQ_SELF_TEST_H
#define ZQ_SELF_TEST_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/accel.h"
#include "zqsig/status.h"

/* Known answers of ML-DSA-44, in the logic or, with no accelerator, in software. A wrong one gives
 * ZQSIG_SELF_TEST_FAILED. The memory is aligned to 8 bytes. */
zqsig_status zq_self_test(zqsig_accel *accel, uint8_t *memory, size_t memory_bytes);

#endif
