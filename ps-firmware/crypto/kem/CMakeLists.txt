zqsig_sources(FILES dispatch.c job.c packing.c ring.c)
zqsig_sources(WITH ASSEMBLY FILES packing_generated_armv7m.S)
