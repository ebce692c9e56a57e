/* The library's size macros as functions, which is all that cffi can reach. */
#ifndef ZQ_SIZES_H
#define ZQ_SIZES_H

#include <stdbool.h>
#include <stddef.h>

#include "zqsig/mldsa.h"

size_t zq_mldsa_workspace_bytes(zqsig_mldsa_set set);
size_t zq_mldsa_prepared_bytes(zqsig_mldsa_set set, bool is_private);

#endif
