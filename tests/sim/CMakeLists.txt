add_executable(native_service stdio_board.c ../../ps-firmware/apps/service/serve.c)
target_link_libraries(native_service zqsig_link zqsig_service)
