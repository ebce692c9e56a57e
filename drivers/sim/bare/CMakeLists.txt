add_executable(sim-bare main.cpp tracer.cpp)
target_link_libraries(sim-bare PRIVATE zqsig_emulator)
