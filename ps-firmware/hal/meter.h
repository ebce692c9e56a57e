/* These surround the library's work on each request, for whatever measures it. */
#ifndef ZQ_HAL_METER_H
#define ZQ_HAL_METER_H

void zq_board_call_begins(unsigned request);
void zq_board_call_ends(void);

#endif
