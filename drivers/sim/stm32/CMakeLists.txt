add_executable(sim-stm32 board.cpp flash_controller.cpp generator.cpp main.cpp peripherals.cpp
  system.cpp)
target_link_libraries(sim-stm32 PRIVATE zqsig_emulator)
