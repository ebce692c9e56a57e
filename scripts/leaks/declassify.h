/* Put in front of every file of the checked build. */
#ifndef __ASSEMBLER__
#include <stddef.h>

void zq_declassify(const void *memory, size_t bytes);

#define ZQ_DECLASSIFY(memory, bytes) zq_declassify(memory, bytes)
#endif
