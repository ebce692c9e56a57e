zqsig_sources(TARGET zqsig_handlers FILES hash.c kem.c mldsa.c online.c stream.c)
zqsig_sources(TARGET zqsig_handlers WITH BLISS FILES bliss.c)
zqsig_sources(TARGET zqsig_handlers WITH GLP FILES glp.c)
zqsig_sources(TARGET zqsig_service FILES vault.c)
