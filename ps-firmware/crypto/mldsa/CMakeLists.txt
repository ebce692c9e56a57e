zqsig_sources(FILES bench.c challenge_armv7m.c coding_neon.c dispatch.c hints.c message.c packing.c
  params.c prepared.c private_key.c ring.c ring_neon.c row_sum.c sample.c sparse.c tuned_packing.c
  tuned_ring.c tuned_rounding.c tuned_sample.c tuned_verify.c verify.c)
zqsig_sources(WITH ACCEL FILES logic_key.c logic_plan.c logic_verify.c)
zqsig_sources(WITH ASSEMBLY FILES coding_generated_armv7m.S ntt_generated_m3.S ntt_generated_m4.S
  products_generated_armv7m.S)
zqsig_sources(WITH SIGNING FILES dispatch_secret.c fast_sign.c keygen.c online.c sign.c small_sign.c
  tuned_keygen.c)
zqsig_sources(WITH SIGNING ACCEL FILES logic_keygen.c logic_sign.c)
