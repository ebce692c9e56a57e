zqsig_sources(FILES job.c offload.c offload_bliss.c offload_keccak.c offload_ntt.c)
