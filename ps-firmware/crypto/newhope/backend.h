/* NewHope has no routines of its own: on a Cortex-M it takes those of the ring mod 12289. */
#ifndef ZQ_NEWHOPE_BACKEND_H
#define ZQ_NEWHOPE_BACKEND_H

#include "common/armv7m_ntt12289.h"
#include "kem/backend.h"

#endif
