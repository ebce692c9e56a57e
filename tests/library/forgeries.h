#ifndef FORGERIES_H
#define FORGERIES_H

#include "example.h"

/* Gives the example's verifier signatures that are sound but for one thing, and their neighbours
 * that are valid. Its key and signature are overwritten. */
void check_forgeries(example e);

#endif
