zqsig_sources(FILES bench.c der.c dispatch.c gauss.c huffman.c keygen.c leaky.c leaky_bernoulli.c
  leaky_cdt.c leaky_knuth_yao.c leaky_ziggurat.c loops_neon.c mask.c n_kappa.c oracle.c packing.c
  params.c private_key.c random_bits.c rejection.c ring.c rounding.c sign.c sparse.c verify.c)
zqsig_sources(WITH ACCEL FILES logic_plan.c logic_sign.c logic_verify.c)
zqsig_sources(WITH ASSEMBLY FILES loops_generated_armv7m.S)
