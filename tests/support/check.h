/* The one check of the C tests. Each kind of program has a `fail` of its own. */
#ifndef CHECK_H
#define CHECK_H

_Noreturn void fail(const char *file, int line, const char *condition);

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
