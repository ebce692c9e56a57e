#include <string.h>

#include "zqsig/config.h"
#include "zqsig/stream.h"

static const zqsig_stream_scheme *const schemes[] = {
    &zqsig_stream_mldsa_44,
    &zqsig_stream_mldsa_65,
    &zqsig_stream_mldsa_87,
    &zqsig_stream_dilithium2,
    &zqsig_stream_falcon_512,
    &zqsig_stream_falcon_1024,
    &zqsig_stream_slhdsa_sha2_128s,
    &zqsig_stream_slhdsa_sha2_128f,
    &zqsig_stream_slhdsa_sha2_192s,
    &zqsig_stream_slhdsa_sha2_192f,
    &zqsig_stream_slhdsa_sha2_256s,
    &zqsig_stream_slhdsa_sha2_256f,
    &zqsig_stream_slhdsa_shake_128s,
    &zqsig_stream_slhdsa_shake_128f,
    &zqsig_stream_slhdsa_shake_192s,
    &zqsig_stream_slhdsa_shake_192f,
    &zqsig_stream_slhdsa_shake_256s,
    &zqsig_stream_slhdsa_shake_256f,
    &zqsig_stream_sphincs_sha256_128s,
    &zqsig_stream_sphincs_sha256_128f,
#if ZQSIG_WITH_BROKEN
    &zqsig_stream_broken_rainbow_i,
    &zqsig_stream_broken_gemss_128,
#endif
};

const zqsig_stream_scheme *zqsig_stream_scheme_named(const char *name, size_t name_bytes) {
  for (size_t i = 0; name != NULL && i < sizeof schemes / sizeof schemes[0]; i++) {
    if (strlen(schemes[i]->name) == name_bytes && memcmp(schemes[i]->name, name, name_bytes) == 0) {
      return schemes[i];
    }
  }
  return NULL;
}
