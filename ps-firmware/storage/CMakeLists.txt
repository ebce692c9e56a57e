add_library(zqsig_storage STATIC)
zqsig_sources(TARGET zqsig_storage FILES cells.c entries.c sectors.c store.c version1.c)
target_link_libraries(zqsig_storage PUBLIC zqsig_protocol)
