# The requests that need no vault. The host device makes these too.
add_library(zqsig_handlers OBJECT)
zqsig_sources(TARGET zqsig_handlers FILES dispatch.c session.c)
target_link_libraries(zqsig_handlers PUBLIC zqsig_headers)

add_library(zqsig_service STATIC)
zqsig_sources(TARGET zqsig_service FILES self_test.c service.c vault_dispatch.c)
target_link_libraries(zqsig_service PUBLIC zqsig_handlers zqsig_vault)

add_subdirectory(handlers)
