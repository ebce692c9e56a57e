add_library(zqsig_protocol STATIC)
zqsig_sources(TARGET zqsig_protocol FILES crc.c fields.c)
target_link_libraries(zqsig_protocol PUBLIC zqsig_headers zqsig)
