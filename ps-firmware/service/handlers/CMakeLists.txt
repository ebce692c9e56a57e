zqsig_sources(TARGET zqsig_handlers FILES bliss.c glp.c hash.c kem.c mldsa.c online.c stream.c)
zqsig_sources(TARGET zqsig_service FILES vault.c)
