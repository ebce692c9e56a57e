/* Runs one copy on the copier through the host board, and prints what happened as JSON.
 * Arguments: seed, source and target offsets, the START word, then the fields of the faults. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/host_board.h"

enum { SOURCE = 0, TARGET = 4, START = 8, STATUS = 12, BYTES = 128, ARGUMENTS = 10 };

int main(int argc, char **argv) {
  if (argc != ARGUMENTS + 1) return 2;
  uint32_t value[ARGUMENTS];
  for (int i = 0; i < ARGUMENTS; i++) value[i] = (uint32_t)strtoul(argv[i + 1], NULL, 0);
  const zq_overlay_faults faults = {value[4], value[5], value[6],
                                    value[7], value[8], value[9] != 0};

  zq_host_board *board = zq_host_board_create(value[0]);
  const zqsig_port *port = &board->port;
  uint8_t *memory = port->dma_memory;
  const uint32_t at_power_on = port->read_register(board, SOURCE);
  port->clean_cache(board, memory, ZQSIG_DMA_BYTES);
  port->write_register(board, SOURCE, port->dma_address + value[1]);
  port->write_register(board, TARGET, port->dma_address + value[2]);

  (void)zq_host_board_take_cycles(board);
  zq_overlay_set_faults(board->overlay, &faults);
  zq_overlay_set_tracing(board->overlay, true);
  const uint64_t start = zq_overlay_now(board->overlay);
  port->write_register(board, START, value[3]);
  const uint64_t write_cycles = zq_overlay_now(board->overlay) - start;
  const bool interrupted = port->wait_interrupt(board, 100);
  const uint64_t latency =
      zq_overlay_now(board->overlay) - zq_overlay_last_interrupt(board->overlay);
  const uint32_t status = port->read_register(board, STATUS);
  const bool seen_early = memcmp(memory + value[1], memory + value[2], BYTES) == 0;
  port->invalidate_cache(board, memory, ZQSIG_DMA_BYTES);
  const bool copied = memcmp(memory + value[1], memory + value[2], BYTES) == 0;

  const zq_overlay_counters counters = zq_overlay_count(board->overlay);
  printf("{\"at_power_on\": %" PRIu32 ", \"status\": %" PRIu32 ", \"write_cycles\": %" PRIu64
         ", \"latency\": %" PRIu64 ", \"cycles\": %" PRIu64 ", \"busy\": %" PRIu64
         ", \"stall\": %" PRIu64 ", \"interrupted\": %d, \"seen_early\": %d, \"copied\": %d",
         at_power_on, status, write_cycles, latency, zq_host_board_take_cycles(board),
         counters.busy[0], counters.stall[0], interrupted, seen_early, copied);

  size_t count = 0;
  const uint8_t *state = zq_overlay_state(board->overlay, &count);
  bool in_state = false;
  for (size_t i = 0; i + BYTES <= count; i++) {
    in_state |= memcmp(state + i, memory + value[1], BYTES) == 0;
  }
  printf(", \"in_state\": %d, \"trace\": [", in_state);
  const zq_overlay_activity *trace = zq_overlay_trace(board->overlay, &count);
  for (size_t i = 0; i < count; i++) {
    printf("%s[%" PRIu64 ", %d, %d]", i == 0 ? "" : ", ", trace[i].cycle - start, trace[i].busy,
           trace[i].stall);
  }
  puts("]}");
  zq_host_board_destroy(board);
  return 0;
}
