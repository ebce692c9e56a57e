/* Reads the entries of version 1, which have no copies, until the store has moved them. */
#ifndef ZQ_VERSION1_H
#define ZQ_VERSION1_H

#include "entries.h"

/* As zq_entry_read and zq_entry_check_end. `limit` is the end of the sector. */
zqsig_status zq_version1_read(const zq_flash *flash, uint32_t at, uint32_t limit, zq_entry *entry);
zqsig_status zq_version1_check_end(const zq_flash *flash, uint32_t at, uint32_t limit);

#endif
