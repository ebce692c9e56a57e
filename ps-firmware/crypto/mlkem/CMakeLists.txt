zqsig_sources(FILES mlkem.c poly.c)
zqsig_sources(WITH ASSEMBLY FILES ntt_generated_m3.S ntt_generated_m4.S sampler_generated_armv7m.S)
