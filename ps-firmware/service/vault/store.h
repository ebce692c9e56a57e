/* Numbered values in two sectors of flash. A write takes effect whole or not at all, whenever the
 * power fails, and leaves no trace of the values that it replaces. docs/formats.md has the layout.
 */
#ifndef ZQ_STORE_H
#define ZQ_STORE_H

#include "flash.h"
#include "zqsig/status.h"

enum { ZQ_STORE_VERSION = 1, ZQ_STORE_IDS = 32 };

/* The fields are private. Offsets are those of flash.h. */
typedef struct {
  const zq_flash *flash;
  zqsig_status status;
  uint32_t generation;             /* 0 until the first write */
  uint32_t base;                   /* of the live sector */
  uint32_t end;                    /* of its last committed entry */
  uint32_t entry_at[ZQ_STORE_IDS]; /* 0 where there is no value */
} zq_store;

/* A value of no bytes is no value. */
typedef struct {
  unsigned id;
  const uint8_t *data;
  uint16_t bytes;
} zq_value;

/* Finishes or undoes what a power cut interrupted. Blank flash is an empty store. Flash that holds
 * anything else is left as it is: ZQSIG_STORE_DAMAGED, _TOO_NEW, or ZQSIG_NOT_A_STORE. */
zqsig_status zq_store_open(zq_store *store, const zq_flash *flash);

/* Opens the store again if the last call left it failed. The calls below need this to succeed. */
zqsig_status zq_store_ready(zq_store *store);

bool zq_store_has(const zq_store *store, unsigned id);

/* Zeros if there is no value. One of another length, or with a bad checksum, is damaged. */
zqsig_status zq_store_read(zq_store *store, unsigned id, uint8_t *data, size_t bytes);

/* All the values, or none. After ZQSIG_FLASH_FAULT it may be either. */
zqsig_status zq_store_write(zq_store *store, const zq_value *values, size_t count);

#endif
