/* In place of the driver: an accelerator whose every call times out. */
#ifndef BROKEN_LOGIC_H
#define BROKEN_LOGIC_H

#include "zqsig/accel.h"

zqsig_accel *broken_logic(unsigned offload);

#endif
