/* For a build without the portable variants. */
#include "zqsig/bliss.h"
#include "zqsig/glp.h"
#include "zqsig/kem.h"
#include "zqsig/mldsa.h"

int main(void) {
  const zqsig_mldsa mldsa = {.set = ZQSIG_MLDSA_44, .variant = ZQSIG_MLDSA_PORTABLE};
  const zqsig_bliss bliss = {.set = ZQSIG_BLISS_I, .variant = ZQSIG_BLISS_PORTABLE};
  const zqsig_glp glp = {.variant = ZQSIG_GLP_PORTABLE};
  const zqsig_kem kem = {.set = ZQSIG_MLKEM_512, .variant = ZQSIG_KEM_PORTABLE};
  return zqsig_mldsa_verify(&mldsa, NULL, 0, NULL, 0, NULL) != ZQSIG_NOT_BUILT ||
         zqsig_bliss_verify(&bliss, NULL, 0, NULL, 0, NULL) != ZQSIG_NOT_BUILT ||
         zqsig_glp_verify(&glp, NULL, 0, NULL, 0, NULL, 0) != ZQSIG_NOT_BUILT ||
         zqsig_kem_check_public_key(&kem, NULL, 0) != ZQSIG_NOT_BUILT;
}
