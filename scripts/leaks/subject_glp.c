#include "subject.h"
#include "zqsig/glp.h"

static _Alignas(8) uint8_t workspace[ZQSIG_GLP_WORKSPACE_BYTES];
static uint8_t public_key[ZQSIG_GLP_PUBLIC_KEY_BYTES];
static uint8_t private_key[ZQSIG_GLP_PRIVATE_KEY_BYTES];
static uint8_t signature[ZQSIG_GLP_SIGNATURE_BYTES];

#define WHOLE(buffer) buffer, sizeof(buffer)
#define MESSAGE (const uint8_t *)"public", 6

void run_glp(const job *work, const secret *given, bool first) {
  const zqsig_glp glp = {(zqsig_glp_variant)work->variant, WHOLE(workspace)};
  uint32_t attempts = 0;

  TRACED("keygen", zqsig_glp_keygen(&glp, WHOLE(public_key), WHOLE(private_key), given->seed));
  require(zqsig_glp_keygen(&glp, WHOLE(public_key), WHOLE(private_key), given->seed));
  TRACED("check", zqsig_glp_public_key(&glp, WHOLE(public_key), WHOLE(private_key)));
  TRACED("sign", zqsig_glp_sign(&glp, WHOLE(signature), WHOLE(private_key), MESSAGE, given->random,
                                &attempts));
  if (first) {
    require(zqsig_glp_verify(&glp, WHOLE(signature), WHOLE(public_key), MESSAGE));
    zq_bare_print_number((int32_t)attempts);
  }
}
