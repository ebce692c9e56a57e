/* Put in front of every file of the constant-time build. */
#ifndef __ASSEMBLER__
#include <valgrind/memcheck.h>

#define ZQ_DECLASSIFY(memory, bytes) ((void)VALGRIND_MAKE_MEM_DEFINED(memory, bytes))
#endif
