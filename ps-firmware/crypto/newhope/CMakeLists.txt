zqsig_sources(FILES newhope.c poly.c)
