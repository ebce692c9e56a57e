#ifndef ZQ_PORTABLE_H
#define ZQ_PORTABLE_H

#include "zqsig/accel.h"

/* What zqsig_accel_portable gives: an accelerator that offloads nothing. */
extern const zqsig_accel zq_portable;

#endif
