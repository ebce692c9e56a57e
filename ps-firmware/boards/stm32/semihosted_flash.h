#ifndef ZQ_SEMIHOSTED_FLASH_H
#define ZQ_SEMIHOSTED_FLASH_H

#include "hal/flash.h"

/* NULL on a chip, and in an emulator that has not asked for it. */
const zq_flash *zq_semihosted_flash(void);

#endif
