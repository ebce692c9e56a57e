zqsig_sources(FILES api.c api_names.c falcon.c falcon_ring.c gemss.c mldsa.c rainbow.c slh_hash.c
  slhdsa.c steps.c)
