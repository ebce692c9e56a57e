#ifndef FREERTOS_CONFIG_H
#define FREERTOS_CONFIG_H

#include "rtos/kernel_settings.h"
#include "stm32.h"

#define ZQ_SERVICE_STACK_BYTES 9216

/* The tick is SysTick's. Priorities are the top four bits of a byte. */
#define configCPU_CLOCK_HZ zq_cpu_hz()
#define configMAX_SYSCALL_INTERRUPT_PRIORITY 0x50

#endif
