#include "rtos.h"

#include "FreeRTOS.h"
#include "hal/power.h"
#include "hal/turn.h"
#include "hal/wait.h"
#include "semphr.h"
#include "task.h"

/* A mutex lends its holder the priority of whoever waits. Every turn ends by itself, since every
 * wait inside one has a deadline. */
static SemaphoreHandle_t turn;

void zq_rtos_start(void) {
  static StaticSemaphore_t turn_storage;
  turn = xSemaphoreCreateMutexStatic(&turn_storage);
}

void zq_turn_begin(void) {
  while (xSemaphoreTake(turn, portMAX_DELAY) != pdTRUE) continue;
}

void zq_turn_end(void) {
  xSemaphoreGive(turn);
}

uint32_t zq_milliseconds(void) {
  return xTaskGetTickCount() * portTICK_PERIOD_MS;
}

void zq_sleep(uint32_t milliseconds) {
  vTaskDelay(pdMS_TO_TICKS(milliseconds));
}

void vApplicationIdleHook(void) {
  zq_board_idle();
}

/* NOLINTNEXTLINE(readability-non-const-parameter): FreeRTOS declares it so */
void vApplicationStackOverflowHook(TaskHandle_t task, char *name) {
  (void)task;
  (void)name;
  zq_board_halt("a task overflowed its stack");
}
