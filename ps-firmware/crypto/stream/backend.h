/* The processor's routines for Falcon's product, which are those of the ring mod 12289. The
 * verifier of ML-DSA has mldsa/backend.h. */
#ifndef ZQ_STREAM_BACKEND_H
#define ZQ_STREAM_BACKEND_H

#include "common/armv7m_ntt12289.h"
#include "common/neon_ntt12289.h"

#define ZQ_FALCON_IN_ASSEMBLY ZQ_ARMV7M /* both degrees */
#define ZQ_FALCON_512_IN_NEON ZQ_NEON

#endif
