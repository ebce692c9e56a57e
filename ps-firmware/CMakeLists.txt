# The library and the driver, as the static target `zqsig`, for any C11 toolchain.
cmake_minimum_required(VERSION 3.18)
project(zqsig_library C)

set(root "${CMAKE_CURRENT_SOURCE_DIR}/..")
file(GLOB sources CONFIGURE_DEPENDS crypto/*/*.c "${root}/drivers/accel/*.c")

add_library(zqsig STATIC ${sources})
target_compile_features(zqsig PUBLIC c_std_11)
target_include_directories(zqsig
  PUBLIC include
  PRIVATE crypto "${root}/drivers/accel" "${root}/overlay/generated")
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # A section for each function lets the linker drop what a firmware does not call.
  target_compile_options(zqsig PRIVATE -Wall -Wextra -ffunction-sections -fdata-sections)
endif()
