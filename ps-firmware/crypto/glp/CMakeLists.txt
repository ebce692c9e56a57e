zqsig_sources(FILES coding.c coding_avx2.c digest.c digest_avx2.c dispatch.c keygen.c ring.c
  ring_avx2.c sample.c sample_avx2.c sign.c verify.c)
