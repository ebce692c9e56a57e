/* The KEMs' share of keys.c. */
#ifndef KEM_KEYS_H
#define KEM_KEYS_H

#include "fuzz.h"

void try_kem(const specimen *sound, unsigned options, bytes two_random, bytes edits);

#endif
