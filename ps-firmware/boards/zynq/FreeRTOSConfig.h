#ifndef FREERTOS_CONFIG_H
#define FREERTOS_CONFIG_H

#include "rtos/kernel_settings.h"

#define ZQ_SERVICE_STACK_BYTES 16384

/* memcpy uses NEON, so every task has floating-point state. */
#define configUSE_TASK_FPU_SUPPORT 2
#define configINTERRUPT_CONTROLLER_BASE_ADDRESS 0xF8F01000U
#define configINTERRUPT_CONTROLLER_CPU_INTERFACE_OFFSET (-0xF00)
#define configUNIQUE_INTERRUPT_PRIORITIES 32
#define configMAX_API_CALL_INTERRUPT_PRIORITY 18

void zq_tick_start(void);
void zq_tick_clear(void);

#define configSETUP_TICK_INTERRUPT() zq_tick_start()
#define configCLEAR_TICK_INTERRUPT() zq_tick_clear()

#endif
