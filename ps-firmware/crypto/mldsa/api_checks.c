#include "mldsa/api_checks.h"

#include <stdbool.h>

#define NEEDS(set, variant)                                                      \
  {                                                                              \
    ZQSIG_MLDSA_WORKSPACE_FOR(set, variant, ZQSIG_MLDSA_CALL_KEYGEN),            \
        ZQSIG_MLDSA_WORKSPACE_FOR(set, variant, ZQSIG_MLDSA_CALL_SIGN),          \
        ZQSIG_MLDSA_WORKSPACE_FOR(set, variant, ZQSIG_MLDSA_CALL_SIGN_PREPARED), \
        ZQSIG_MLDSA_WORKSPACE_FOR(set, variant, ZQSIG_MLDSA_CALL_VERIFY)         \
  }
#define NEEDS_BY_SET(variant) \
  { NEEDS(ZQSIG_MLDSA_44, variant), NEEDS(ZQSIG_MLDSA_65, variant), NEEDS(ZQSIG_MLDSA_87, variant) }

size_t zqsig_mldsa_workspace_bytes(zqsig_mldsa_set set, zqsig_mldsa_variant variant,
                                   zqsig_mldsa_call call) {
  static const uint32_t needs[3][3][4] = {NEEDS_BY_SET(ZQSIG_MLDSA_DEFAULT),
                                          NEEDS_BY_SET(ZQSIG_MLDSA_PORTABLE),
                                          NEEDS_BY_SET(ZQSIG_MLDSA_SMALL)};
  const size_t set_number = ZQSIG_MLDSA_BY_SET(set, 1U, 2U, 3U);
  const bool known = set_number != 0 && (unsigned)variant <= ZQSIG_MLDSA_SMALL &&
                     (unsigned)call <= ZQSIG_MLDSA_CALL_VERIFY;
  return known ? needs[variant][set_number - 1][call] : 0;
}

zqsig_status zq_mldsa_open_job(zq_mldsa_job *job, const zqsig_mldsa *mldsa) {
  static const bool built[] = {[ZQSIG_MLDSA_DEFAULT] = ZQSIG_WITH_DEFAULT,
                               [ZQSIG_MLDSA_PORTABLE] = ZQSIG_WITH_PORTABLE,
                               [ZQSIG_MLDSA_SMALL] = ZQSIG_WITH_SMALL};
  if (mldsa == NULL || (unsigned)mldsa->variant > ZQSIG_MLDSA_SMALL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  *job = (zq_mldsa_job){zq_mldsa_params_of(mldsa->set), mldsa->accel, mldsa->workspace,
                        mldsa->variant};
  if (job->params == NULL) {
    return ZQSIG_BAD_ARGUMENT;
  }
  return built[mldsa->variant] ? ZQSIG_OK : ZQSIG_NOT_BUILT;
}

zqsig_status zq_mldsa_check_memory(const void *memory, size_t bytes, size_t needed) {
  if (memory == NULL || bytes < needed) {
    return ZQSIG_WORKSPACE_TOO_SMALL;
  }
  return (uintptr_t)memory % ZQSIG_MLDSA_ALIGNMENT == 0 ? ZQSIG_OK : ZQSIG_BAD_ARGUMENT;
}

zqsig_status zq_mldsa_check_workspace(const zqsig_mldsa *mldsa, zqsig_mldsa_call call) {
  return zq_mldsa_check_memory(mldsa->workspace, mldsa->workspace_bytes,
                               zqsig_mldsa_workspace_bytes(mldsa->set, mldsa->variant, call));
}
