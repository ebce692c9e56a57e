/* The board's programmable logic. */
#ifndef ZQ_HAL_LOGIC_H
#define ZQ_HAL_LOGIC_H

#include "zqsig/driver.h"

/* NULL on a board without logic, or with no bitstream in it. */
const zqsig_port *zq_board_port(void);

#endif
