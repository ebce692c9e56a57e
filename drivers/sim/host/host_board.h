/* A zqsig_port on the overlay model, so that the library and driver run natively against the RTL.
 * Register accesses, interrupts and cache maintenance take simulated time; the CPU takes none. */
#ifndef ZQ_HOST_BOARD_H
#define ZQ_HOST_BOARD_H

#include <stdint.h>

#include "logic/overlay_model.h"
#include "zqsig/driver.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The CPU and the logic each have their own copy of the DMA memory. Both start random, and only
 * cache maintenance carries lines across; a coherent access by the logic uses the CPU's. A broken
 * bus rule or a misaligned range aborts. */
typedef struct {
  zqsig_port port;
  zq_overlay *overlay;
  uint8_t *ddr;          /* the logic's copy */
  uint64_t first_write;  /* cycle of the first register write since this was last set to 0 */
  uint64_t cached_bytes; /* cleaned or invalidated so far */
} zq_host_board;

zq_host_board *zq_host_board_create(uint32_t seed);
void zq_host_board_destroy(zq_host_board *board);

/* Cycles from the first register write to the last interrupt, since the previous call. */
uint64_t zq_host_board_take_cycles(zq_host_board *board);

#ifdef __cplusplus
}
#endif
#endif
