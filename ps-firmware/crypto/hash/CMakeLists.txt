zqsig_sources(FILES hash.c keccak.c portable.c sha2.c sha256.c sponge.c)
zqsig_sources(WITH ASSEMBLY FILES keccak_generated_armv7m.S keccak_generated_neon.S sha256_armv7m.S)
