/* What can be checked of a private key for a thousandth of a signature's work. */
#ifndef ZQ_BLISS_PRIVATE_KEY_H
#define ZQ_BLISS_PRIVATE_KEY_H

#include <stdbool.h>

#include "bliss/der.h"
#include "bliss/params.h"

/* Whether f and g each have the set's numbers of +-1 and +-2 and nothing larger, and no part of A
 * is blank. Timing shows only the verdict. */
bool zq_bliss_is_well_formed(const zq_bliss_params *params, const zq_bliss_key *key);

#endif
