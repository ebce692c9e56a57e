#define _POSIX_C_SOURCE 200809L /* NOLINT: the standard's own name, for clock_gettime */
#include "local.h"

#include <stdlib.h>
#include <time.h>

#include "common/secret.h"
#include "hal/meter.h"
#include "service/dispatch.h"

#if defined(__x86_64__)
#include <x86intrin.h>

uint64_t zq_time_stamp(void) {
  _mm_lfence(); /* earlier instructions finish first */
  return __rdtsc();
}
#else
uint64_t zq_time_stamp(void) {
  return 0;
}
#endif

struct zq_local {
  zq_session session; /* first, so that a pointer to it is one to the whole */
  zqsig_accel *accel;
  uint64_t memory[];
};

static _Thread_local zq_elapsed in_library;

static uint64_t nanoseconds(void) {
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

void zq_board_call_begins(unsigned request) {
  (void)request;
  in_library.nanoseconds -= nanoseconds();
  in_library.time_stamps -= zq_time_stamp();
}

void zq_board_call_ends(void) {
  in_library.time_stamps += zq_time_stamp();
  in_library.nanoseconds += nanoseconds();
}

static zqsig_status given_accelerator(zq_session *session, unsigned offload, zqsig_accel **accel) {
  (void)offload;
  *accel = ((zq_local *)session)->accel;
  return *accel == NULL ? ZQSIG_ACCEL_ABSENT : ZQSIG_OK;
}

zq_local *zq_local_open(zqsig_accel *accel, size_t memory_bytes) {
  zq_local *local = malloc(sizeof *local + memory_bytes);
  if (local == NULL) return NULL;
  local->session = (zq_session){.memory = (uint8_t *)local->memory,
                                .memory_bytes = memory_bytes,
                                .accelerator = given_accelerator};
  local->accel = accel;
  return local;
}

void zq_local_close(zq_local *local) {
  zq_wipe(local, sizeof *local + local->session.held_bytes);
  free(local);
}

size_t zq_local_request(zq_local *local, unsigned kind, const uint8_t *request,
                        size_t request_bytes, uint8_t *reply, size_t capacity,
                        zq_elapsed *elapsed) {
  zq_exchange exchange = {.session = &local->session,
                          .kind = (zq_request)kind,
                          .request = {(uint8_t *)request, request_bytes, false},
                          .reply = {reply + 1, capacity - 1, false}};
  in_library = (zq_elapsed){0};
  const zq_outcome outcome = zq_dispatch(&exchange);
  *elapsed = in_library;
  const size_t written = capacity - exchange.reply.left;
  if (outcome != ZQSIG_OK) zq_wipe(reply, written);
  reply[0] = (uint8_t)outcome;
  return outcome == ZQSIG_OK ? written : 1;
}
