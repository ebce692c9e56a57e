/* The driver of the programmable logic. It needs no operating system: a port supplies the
 * registers, the interrupt, the caches and the DMA memory. One call at a time may use a driver. */
#ifndef ZQSIG_DRIVER_H
#define ZQSIG_DRIVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "zqsig/accel.h"
#include "zqsig/status.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ZQSIG_DMA_BYTES 65536U
#define ZQSIG_DMA_ALIGNMENT 32U /* one cache line */

/* Every function gets `context` first, and is required, but see `coherent`. */
typedef struct {
  void *context;
  uint32_t (*read_register)(void *context, uint32_t offset);
  void (*write_register)(void *context, uint32_t offset, uint32_t value);
  /* Sleeps until the level-triggered interrupt is high, which it may be already. Returns false
   * once timeout_us have passed without it. It may return true early. */
  bool (*wait_interrupt)(void *context, uint32_t timeout_us);
  /* Write back, or discard, the CPU's cached copy of whole lines of the DMA memory. */
  void (*clean_cache)(void *context, const void *start, size_t bytes);
  void (*invalidate_cache)(void *context, void *start, size_t bytes);
  /* ZQSIG_DMA_BYTES of contiguous memory, aligned to ZQSIG_DMA_ALIGNMENT, that belong to the
   * driver alone, as the CPU and as the logic address them. */
  void *dma_memory;
  uint32_t dma_address;
  /* The logic is to reach that memory through the CPU's caches, so it must be mapped as cacheable
   * and shareable. Then invalidate_cache is never called, and clean_cache only to carry the zeros
   * of a wipe on to the memory; either may be NULL. */
  bool coherent;
} zqsig_port;

/* The caller's storage for a driver. It must not move once opened. */
typedef struct {
  uint64_t opaque[32];
} zqsig_driver;

/* Checks the logic's ID and version before any write, then wipes it. Starts in ZQSIG_OFFLOAD_FULL.
 */
zqsig_status zqsig_driver_open(zqsig_driver *driver, const zqsig_port *port);

/* Chooses what goes to the logic from now on (ZQSIG_OFFLOAD_*), and returns what the schemes take.
 */
zqsig_accel *zqsig_driver_accel(zqsig_driver *driver, unsigned offload);

/* Stops any work, and clears every RAM, FIFO and sponge of the logic, and the DMA memory. */
zqsig_status zqsig_driver_wipe(zqsig_driver *driver);

#ifdef __cplusplus
}
#endif
#endif
