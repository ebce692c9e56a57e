/* The two sectors' headers: which sector is live, and how the spare takes its place. */
#ifndef ZQ_SECTORS_H
#define ZQ_SECTORS_H

#include "cells.h"

enum { ZQ_STORE_VERSION = 2 };

/* A sector begins with its header and two marks, and ends with a copy of the header. */
enum { ZQ_SECTOR_FRONT_BYTES = 24, ZQ_SECTOR_BACK_BYTES = 16 };

typedef struct {
  uint32_t base;
  uint32_t generation; /* 0 if neither sector has a header */
  uint8_t version;
  bool is_blemished;    /* a header has damage */
  bool is_spare_erased; /* since this sector went live */
  bool is_spare_used;   /* since then */
} zq_sector;

zqsig_status zq_sector_find_live(const zq_flash *flash, zq_sector *live);

/* ZQSIG_NOT_A_STORE unless the first `bytes` of each sector are blank, but for one flipped bit and
 * for what a power cut left of the very first header. */
zqsig_status zq_sector_check_unused(const zq_flash *flash, uint32_t bytes);

/* Makes an empty store in unused flash. */
zqsig_status zq_sector_format(const zq_flash *flash, zq_sector *live);

/* Makes the spare blank, and describes it as the live sector's successor. */
zqsig_status zq_sector_take_spare(const zq_flash *flash, const zq_sector *live, zq_sector *next);

/* Programs the headers of a sector whose log is whole, and erases the other. May be repeated. */
zqsig_status zq_sector_go_live(const zq_flash *flash, zq_sector *sector);

#endif
