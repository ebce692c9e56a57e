/* FreeRTOS behind hal/turn.h and hal/wait.h. */
#ifndef ZQ_RTOS_RTOS_H
#define ZQ_RTOS_RTOS_H

/* Once, before any task takes a turn. */
void zq_rtos_start(void);

#endif
