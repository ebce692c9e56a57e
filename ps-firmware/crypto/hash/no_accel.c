/* It lies here since every build has this folder, and accel/ comes only with the logic. */
#include "accel/coprocessor.h"
#include "accel/offload.h"

const zqsig_accel zq_portable = {.offload = ZQSIG_OFFLOAD_NONE};

zqsig_accel *zqsig_accel_portable(void) {
  /* Only an accelerator that offloads something is ever written, so this one can stay in flash. */
  const union {
    const zqsig_accel *constant;
    zqsig_accel *as_taken;
  } pointer = {&zq_portable};
  return pointer.as_taken;
}
