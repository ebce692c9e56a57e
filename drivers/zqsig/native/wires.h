/* How a process reaches the logic that PYNQ has loaded: on a board, or in the simulator. */
#ifndef ZQ_WIRES_H
#define ZQ_WIRES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  void *context;
  uint32_t (*read)(void *context, uint32_t offset);
  void (*write)(void *context, uint32_t offset, uint32_t value);
  bool (*sleep)(void *context, uint32_t timeout_us); /* as zqsig_port's wait_interrupt */
  uint64_t (*microseconds)(void *context);
} zq_wires;

/* A board under Linux. */
typedef struct {
  volatile uint32_t *registers;
  int interrupt; /* an open UIO device; if negative, every sleep fails at once */
} zq_mapping;

zq_wires zq_mapped_wires(zq_mapping *mapping);

#endif
