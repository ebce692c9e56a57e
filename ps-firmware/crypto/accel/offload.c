#include "accel/offload.h"

#include "accel/coprocessor.h"

bool zq_offloads(const zqsig_accel *accel, unsigned steps) {
  return accel != NULL && (accel->offload & steps) == steps;
}
