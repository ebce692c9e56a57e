# The handlers, without the link and the vault. The host device makes requests of these too.
add_library(zqsig_handlers OBJECT)
zqsig_sources(TARGET zqsig_handlers FILES bliss_handlers.c fields.c glp_handlers.c hash_handlers.c
  kem_handlers.c mldsa_handlers.c online_handlers.c session.c stream_handlers.c dispatch.c)
target_include_directories(zqsig_handlers PUBLIC .)
target_link_libraries(zqsig_handlers PUBLIC zqsig_headers)

# All of the service but its task. It needs no system, only the functions of board.h.
add_library(zqsig_service STATIC)
zqsig_sources(TARGET zqsig_service FILES crc.c frame.c link.c self_test.c service.c
  vault_dispatch.c vault_requests.c)
target_link_libraries(zqsig_service PUBLIC zqsig_handlers zqsig)
add_subdirectory(vault)
