/* One entry of the log, which is stored twice. The entries grow up from the front of a sector, and
 * their copies grow down from its back. The copy of a long value has only a checksum of it. */
#ifndef ZQ_ENTRIES_H
#define ZQ_ENTRIES_H

#include "sectors.h"

enum { ZQ_STORE_IDS = 32, ZQ_LONGEST_COPIED = 128 };

/* An entry's head, which its value follows. A copy's head is the four words from the tag on, and
 * its value lies below it. The tag is the id, and above it the length. */
enum { ZQ_TAG_AT = 4, ZQ_TAG_CHECK_AT = 8, ZQ_CHECKSUM_AT = 12, ZQ_COMMITTED_AT = 16 };
enum { ZQ_SETTLED_AT = 20, ZQ_HEAD_BYTES = 24, ZQ_COPY_HEAD_BYTES = 16 };

/* The offsets of an entry's two heads. Version 1 has no copies, and `back` is then 0. */
typedef struct {
  uint32_t front;
  uint32_t back;
} zq_place;

/* Of the tag and the value. The CRC locates a flipped bit, and the sum confirms the repair. */
typedef struct {
  uint32_t crc; /* in the entry */
  uint32_t sum; /* in its copy */
} zq_checksums;

typedef struct {
  zq_place place;
  uint32_t tag;
  zq_checksums stored;
  uint32_t doubtful_ids; /* a bit for each that it may have, if its tag is in doubt */
  bool is_readable;      /* the tag is known, and the entry fits in the sector */
  bool is_blemished;     /* a head has damage */
  bool has_copy;         /* whose head is readable */
  bool committed;        /* this entry, and all before it */
  bool settled;          /* and what they replace has been zeroed */
} zq_entry;

/* Where a value can be had: in memory, or else in flash, with one bit to invert. */
typedef struct {
  const uint8_t *data;
  uint32_t at;
  uint32_t bit; /* past the value if there is none */
  zq_checksums checksums;
} zq_source;

typedef enum { ZQ_VALUE_INTACT, ZQ_VALUE_RECOVERED, ZQ_VALUE_LOST } zq_health;

static inline unsigned zq_id_of(uint32_t tag) {
  return tag & 0xFFFF;
}

static inline uint32_t zq_bytes_of(uint32_t tag) {
  return tag >> 16;
}

/* ---- Reading ---- */

zq_place zq_first_place(const zq_flash *flash, const zq_sector *sector);
zq_place zq_place_after(zq_place place, uint32_t value_bytes);

zqsig_status zq_entry_read(const zq_flash *flash, zq_place place, zq_entry *entry);

/* For a place without a readable entry: ZQSIG_STORE_DAMAGED if the log may have gone on from there,
 * since to end it early could bring back an older state. */
zqsig_status zq_entry_check_end(const zq_flash *flash, zq_place place, bool *is_blank);

/* The source of a lost value is what is left of it, with the checksums that it fails. */
zqsig_status zq_entry_examine(const zq_flash *flash, const zq_entry *entry, zq_source *source,
                              zq_health *health);

/* Reads the whole value. ZQSIG_STORE_DAMAGED if it fails the source's CRC. */
zqsig_status zq_source_read(const zq_flash *flash, uint32_t tag, const zq_source *source,
                            uint8_t *data);

/* ---- Writing ---- */

zq_source zq_source_in_memory(uint32_t tag, const uint8_t *data);
zqsig_status zq_entry_write(const zq_flash *flash, zq_place place, uint32_t tag,
                            const zq_source *source);
zqsig_status zq_entry_commit(const zq_flash *flash, zq_place place);
zqsig_status zq_entry_settle(const zq_flash *flash, zq_place place);

/* Zeroes the value, and the checksums that tell of it. */
zqsig_status zq_entry_scrub(const zq_flash *flash, const zq_entry *entry);

#endif
