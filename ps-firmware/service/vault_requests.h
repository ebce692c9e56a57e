/* The requests that need flash, and so are served by the firmware and not on the host. */
#ifndef ZQ_VAULT_REQUESTS_H
#define ZQ_VAULT_REQUESTS_H

#include "session.h"
#include "vault/vault.h"

/* Serves any request: the vault's own, and those of the families that its lock allows. */
zq_outcome zq_vault_dispatch(zq_exchange *exchange, zq_vault *vault);

#endif
