#include "sizes.h"

size_t zq_mldsa_workspace_bytes(zqsig_mldsa_set set) {
  return ZQSIG_MLDSA_WORKSPACE_BYTES(set);
}

size_t zq_mldsa_prepared_bytes(zqsig_mldsa_set set, bool is_private) {
  return is_private ? ZQSIG_MLDSA_PREPARED_PRIVATE_BYTES(set)
                    : ZQSIG_MLDSA_PREPARED_PUBLIC_BYTES(set);
}
