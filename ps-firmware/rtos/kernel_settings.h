/* The part of FreeRTOSConfig.h that is the same on every board. */
#ifndef ZQ_KERNEL_SETTINGS_H
#define ZQ_KERNEL_SETTINGS_H

#include "hal/power.h"

#define configTICK_RATE_HZ 1000
#define configTICK_TYPE_WIDTH_IN_BITS TICK_TYPE_WIDTH_32_BITS
#define configUSE_PREEMPTION 1
#define configMAX_PRIORITIES 8
#define configUSE_PORT_OPTIMISED_TASK_SELECTION 1
#define configMINIMAL_STACK_SIZE 256
#define configUSE_IDLE_HOOK 1
#define configUSE_TICK_HOOK 0
#define configCHECK_FOR_STACK_OVERFLOW 2
#define configTASK_NOTIFICATION_ARRAY_ENTRIES 2 /* 0 for the application, 1 for interrupts */
#define configUSE_MUTEXES 1
#define INCLUDE_uxTaskGetStackHighWaterMark 1
#define INCLUDE_vTaskDelay 1
#define INCLUDE_xTaskGetCurrentTaskHandle 1

#define configSUPPORT_STATIC_ALLOCATION 1
#define configSUPPORT_DYNAMIC_ALLOCATION 0
#define configKERNEL_PROVIDED_STATIC_MEMORY 1

#define configASSERT(holds) ((holds) ? (void)0 : zq_board_halt("a FreeRTOS assertion failed"))

#endif
