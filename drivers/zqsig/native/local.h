/* The firmware's service in this process, with no link in front of it. */
#ifndef ZQ_LOCAL_H
#define ZQ_LOCAL_H

#include <stddef.h>
#include <stdint.h>

#include "zqsig/accel.h"

typedef struct zq_local zq_local;

/* The time that a request spent in the library, so that Python's is left out. */
typedef struct {
  uint64_t time_stamps; /* 0 on a CPU without x86's time-stamp counter */
  uint64_t nanoseconds;
} zq_elapsed;

/* The counter behind `time_stamps`. */
uint64_t zq_time_stamp(void);

/* `accel` serves every request that offloads, and may be NULL. NULL if memory is short. */
zq_local *zq_local_open(zqsig_accel *accel, size_t memory_bytes);

/* Wipes and frees the session. It does not touch the accelerator, which may be gone. */
void zq_local_close(zq_local *local);

/* Writes the reply's payload, and returns its length. */
size_t zq_local_request(zq_local *local, unsigned kind, const uint8_t *request,
                        size_t request_bytes, uint8_t *reply, size_t capacity, zq_elapsed *elapsed);

#endif
