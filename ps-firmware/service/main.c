/* The service as a FreeRTOS application. Nothing is allocated at run time. */
#include "FreeRTOS.h"
#include "board.h"
#include "link.h"
#include "task.h"

enum { STACK_BYTES = ZQ_SERVICE_STACK_BYTES, SERVICE_PRIORITY = tskIDLE_PRIORITY + 1 };

/* Not static: the simulator finds it by name, to measure how much of it a call uses. */
StackType_t zq_service_stack[STACK_BYTES / sizeof(StackType_t)];

static void serve(void *unused) {
  (void)unused;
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
  zq_board_start();
  xTaskCreateStatic(serve, "service", STACK_BYTES / sizeof(StackType_t), NULL, SERVICE_PRIORITY,
                    zq_service_stack, &task);
  vTaskStartScheduler();
  zq_board_halt("the scheduler did not start");
}
