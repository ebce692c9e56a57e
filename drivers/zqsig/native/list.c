#include "list.h"

#include <string.h>

#include "accel/job.h"
#include "common/try.h"

enum { PART_COMMANDS = ZQ_LIST_BYTES / ZQ_WORD_BYTES };

_Static_assert((int)ZQ_LIST_OUTPUT == (int)ZQ_OUTPUT, "the output window's place");
_Static_assert((int)ZQ_LIST_MAX_OUTPUT_BYTES == (int)ZQ_OUTPUT_BYTES, "the output window's size");
_Static_assert(ZQ_LIST_MAX_COMMANDS <= 8 * PART_COMMANDS, "at most eight lists are unfinished");
_Static_assert(ZQ_LIST_MAX_INPUT_BYTES + ZQ_LIST_MAX_COMMANDS * ZQ_WORD_BYTES + ZQ_LIST_BYTES <=
                   ZQ_INPUT_BYTES,
               "the job never wraps round onto its input");

static bool is_finish(zq_command command) {
  return ZQ_GET(FINISH_OP, command) == ZQ_OP_FINISH;
}

static bool fits(const zq_list *list) {
  return list->command_count > 0 && list->command_count <= ZQ_LIST_MAX_COMMANDS &&
         is_finish(list->commands[list->command_count - 1]) &&
         list->input_bytes <= ZQ_LIST_MAX_INPUT_BYTES &&
         list->output_bytes <= ZQ_LIST_MAX_OUTPUT_BYTES;
}

/* Returns how many finished events are due. */
static size_t submit(const zq_list *list, zq_job *job) {
  size_t finishes = 0;
  (void)zq_job_input(job, list->input, list->input_bytes);
  for (size_t done = 0; done < list->command_count;) {
    finishes += is_finish(list->commands[done]);
    zq_job_add(job, list->commands[done++]);
    if (done % PART_COMMANDS == 0 || done == list->command_count) zq_job_submit(job, false);
  }
  return finishes;
}

/* The driver's own deadline suits the library's lists, and others may take longer. A wait that
 * fails at once, as on a broken interrupt device, is tried again until this deadline too. */
static zqsig_status take_events(zq_list *list, const zq_ip *ip, size_t finishes) {
  const zq_wires *wires = &ip->wires;
  const uint64_t deadline = wires->microseconds(wires->context) + list->timeout_us;
  while (finishes > 0) {
    uint32_t event = 0;
    const zqsig_status status = ip->accel->calls->wait(ip->accel, &event);
    if (status == ZQSIG_ACCEL_TIMEOUT && wires->microseconds(wires->context) < deadline) continue;
    if (status != ZQSIG_OK) return status;
    if (list->event_count == list->command_count) return ZQSIG_ACCEL_FAULT;
    list->events[list->event_count++] = event;
    finishes -= ZQ_GET(EVENT_KIND, event) == ZQ_EVENT_KIND_FINISHED;
  }
  return ZQSIG_OK;
}

static zqsig_status run(zq_list *list, zq_ip *ip, zq_job *job) {
  zq_ip_count(ip, &list->before);
  ZQ_TRY(take_events(list, ip, submit(list, job)));
  zq_ip_count(ip, &list->after);
  ip->accel->calls->collect(ip->accel, ZQ_INPUT_BYTES, ZQ_OUTPUT_BYTES);
  memcpy(list->output, ip->accel->memory + ZQ_INPUT_BYTES, list->output_bytes);
  return ZQSIG_OK;
}

zqsig_status zq_list_run(zq_list *list, zq_ip *ip) {
  list->event_count = 0;
  if (!fits(list)) return ZQSIG_BAD_ARGUMENT;
  zq_job job;
  zqsig_status status = zq_job_begin(&job, ip->accel);
  /* Only now, so that output which the list does not store is zeros and not the job's mark. */
  if (status == ZQSIG_OK) status = zqsig_driver_wipe(&ip->driver);
  if (status == ZQSIG_OK) status = run(list, ip, &job);
  if (status == ZQSIG_OK) status = zqsig_driver_wipe(&ip->driver);
  return zq_job_end(&job, status);
}
