/* What each board's flash driver gives to checked_flash.c, which has checked the arguments. The
 * functions are those of zq_flash. */
#ifndef ZQ_FLASH_CHIP_H
#define ZQ_FLASH_CHIP_H

#include "hal/flash.h"

const zq_flash *zq_flash_chip(void);

#endif
