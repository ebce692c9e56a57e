zqsig_sources(FILES falcon.c falcon_ring.c gemss.c mldsa.c names.c rainbow.c slh_hash.c slhdsa.c
  stream.c)
