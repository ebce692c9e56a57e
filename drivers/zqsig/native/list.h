/* A list of commands that the library did not build. */
#ifndef ZQ_LIST_H
#define ZQ_LIST_H

#include <stddef.h>
#include <stdint.h>

#include "ip.h"

/* Where the output window begins, in words, and how much a list may bring and take. */
enum {
  ZQ_LIST_OUTPUT = 6144,
  ZQ_LIST_MAX_COMMANDS = 1536,
  ZQ_LIST_MAX_INPUT_BYTES = 32768,
  ZQ_LIST_MAX_OUTPUT_BYTES = 16384
};

/* The last command is a finish. */
typedef struct {
  const uint64_t *commands;
  size_t command_count;
  const uint8_t *input;
  size_t input_bytes;
  uint8_t *output;
  size_t output_bytes;
  uint32_t *events; /* room for one for each command */
  size_t event_count;
  uint32_t timeout_us;
  zq_counters before;
  zq_counters after;
} zq_list;

/* A list may read any slot, so all of the logic is wiped first, a prepared key included. It is
 * wiped again afterwards, whatever happened. */
zqsig_status zq_list_run(zq_list *list, zq_ip *ip);

#endif
