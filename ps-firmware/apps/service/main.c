/* The service as a FreeRTOS application. Nothing is allocated at run time. */
#include "FreeRTOS.h"
#include "hal/board.h"
#include "link/link.h"
#include "semphr.h"
#include "service/application.h"
#include "service/service.h"
#include "task.h"

enum { STACK_BYTES = ZQ_SERVICE_STACK_BYTES, SERVICE_PRIORITY = ZQSIG_SERVICE_PRIORITY };

/* Not static: the simulator finds it by name, to measure how much of it a call uses. */
ZQ_BUFFER StackType_t zq_service_stack[STACK_BYTES / sizeof(StackType_t)];

/* A mutex lends its holder the priority of whoever waits. Every turn ends by itself, since every
 * wait inside one has a deadline. */
static SemaphoreHandle_t turn;

void zq_turn_begin(void) {
  while (xSemaphoreTake(turn, portMAX_DELAY) != pdTRUE) continue;
}

void zq_turn_end(void) {
  xSemaphoreGive(turn);
}

uint32_t zq_milliseconds(void) {
  return xTaskGetTickCount() * portTICK_PERIOD_MS;
}

__attribute__((weak)) void zqsig_application_start(void) {}

static void serve(void *unused) {
  (void)unused;
  zq_service_start();
  for (;;) zq_serve_request();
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

int main(void) {
  static StaticTask_t task;
  static StaticSemaphore_t turn_storage;
  zq_board_start();
  turn = xSemaphoreCreateMutexStatic(&turn_storage);
  xTaskCreateStatic(serve, "service", STACK_BYTES / sizeof(StackType_t), NULL, SERVICE_PRIORITY,
                    zq_board_buffer(zq_service_stack), &task);
  zqsig_application_start();
  vTaskStartScheduler();
  zq_board_halt("the scheduler did not start");
}
