zqsig_sources(FILES driver.c)
