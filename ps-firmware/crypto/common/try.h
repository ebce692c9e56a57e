#ifndef ZQ_TRY_H
#define ZQ_TRY_H

#include "zqsig/status.h"

/* Returns a failure to the caller. Not for a function that has something of its own to wipe. */
#define ZQ_TRY(call)                      \
  do {                                    \
    const zqsig_status zq_tried = (call); \
    if (zq_tried != ZQSIG_OK) {           \
      return zq_tried;                    \
    }                                     \
  } while (0)

#endif
