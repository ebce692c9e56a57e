zqsig_sources(FILES blank.c ntt12289_neon.c secret.c status.c)
zqsig_sources(WITH ASSEMBLY FILES ntt12289_generated_m3.S ntt12289_generated_m4.S
  windows_generated_armv7m.S)
