/* The system supplies these: between them, no other task is inside the service. */
#ifndef ZQ_HAL_TURN_H
#define ZQ_HAL_TURN_H

void zq_turn_begin(void);
void zq_turn_end(void);

#endif
