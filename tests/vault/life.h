/* A device's life, as steps that each change its vault once. */
#ifndef LIFE_H
#define LIFE_H

#include "vault/tokens.h"

typedef struct {
  const char *name;
  zqsig_status (*take)(unsigned argument);
  unsigned argument;
  bool draws; /* first of all */
} life_step;

extern zq_vault vault;
extern const life_step life[]; /* to one without a name */

#endif
