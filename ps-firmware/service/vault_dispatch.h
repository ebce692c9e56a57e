/* The way in to a board's handlers, which its lock guards. */
#ifndef ZQ_VAULT_DISPATCH_H
#define ZQ_VAULT_DISPATCH_H

#include "session.h"
#include "vault/vault.h"

/* Serves any request: the vault's own, and the others that its lock allows. */
zq_outcome zq_vault_dispatch(zq_exchange *exchange, zq_vault *vault);

#endif
