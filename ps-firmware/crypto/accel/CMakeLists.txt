zqsig_sources(FILES feed.c job.c offload.c offload_keccak.c offload_ntt.c)
