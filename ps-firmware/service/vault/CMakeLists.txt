zqsig_sources(TARGET zqsig_service FILES cells.c entries.c sectors.c slots.c store.c tokens.c
  vault.c version1.c)
