zqsig_sources(WITH BLISS FILES bliss.c)
zqsig_sources(WITH MLDSA FILES mldsa.c)
