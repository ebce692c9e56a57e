/* The whole system of a program that zqsig.sim.bare runs. It takes no RAM.
 * main's result is the exit status. There is no heap and no stdio. */
#ifndef ZQ_BARE_H
#define ZQ_BARE_H

#include <stddef.h>
#include <stdint.h>

/* Standard input. Fewer than `count` bytes come only at its end. */
size_t zq_bare_read(void *bytes, size_t count);

/* Standard output. */
void zq_bare_write(const void *bytes, size_t count);
void zq_bare_print(const char *text);
void zq_bare_print_number(int32_t number);

_Noreturn void zq_bare_exit(int status);

/* What runs between these two is measured. Regions do not nest. */
void zq_region_begin(const char *name);
void zq_region_end(void);

/* When regions are compared for leaks, the later ones get the first one's bytes here. */
void zq_declassify(const void *memory, size_t bytes);

#endif
