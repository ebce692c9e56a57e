zqsig_sources(FILES api.c avx2_coding.c avx2_digest.c avx2_ring.c avx2_sample.c coding.c digest.c
  keygen.c ring.c sample.c sign.c verify.c)
