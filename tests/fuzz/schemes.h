/* Each scheme's settings, with a workspace of just the size that its header asks for. */
#ifndef SCHEMES_H
#define SCHEMES_H

#include "fuzz.h"
#include "zqsig/bliss.h"
#include "zqsig/glp.h"
#include "zqsig/mldsa.h"

/* As in specimens.py, this part of a specimen is a family and a set. */
enum { SCHEME = 4 };
enum { MLDSA, BLISS, GLP, KEM };

static inline zqsig_mldsa mldsa_for(zqsig_mldsa_set set, zqsig_mldsa_variant variant,
                                    zqsig_mldsa_call call) {
  const size_t size = zqsig_mldsa_workspace_bytes(set, variant, call);
  return (zqsig_mldsa){set, variant, .workspace = allocate(size), .workspace_bytes = size};
}

static inline zqsig_bliss bliss_for(zqsig_bliss_set set, size_t size) {
  return (zqsig_bliss){set, .workspace = allocate(size), .workspace_bytes = size};
}

static inline zqsig_glp glp_for(zqsig_glp_variant variant) {
  return (zqsig_glp){variant, allocate(ZQSIG_GLP_WORKSPACE_BYTES), ZQSIG_GLP_WORKSPACE_BYTES};
}

#endif
