/* The memory that a caller lends to one operation. The benchmark names it in ZQ_LENT_BYTES, with
 * the headers that the sum needs, and links it with the operation's functions alone. */
#include <stdint.h>

#ifndef ZQ_LENT_BYTES
#define ZQ_LENT_BYTES 1
#endif

uint8_t zq_lent[ZQ_LENT_BYTES];
