# The library and the driver, as the static target `zqsig`, for any C11 toolchain.
cmake_minimum_required(VERSION 3.18)
project(zqsig_library C)

set(root "${CMAKE_CURRENT_SOURCE_DIR}/..")
file(GLOB sources CONFIGURE_DEPENDS crypto/*/*.c crypto/*/*.S "${root}/drivers/accel/*.c")

# The C compiler assembles too, so that both see the same processor flags.
function(zqsig_assemble_as_c)
  list(FILTER ARGV INCLUDE REGEX "\\.S$")
  set_source_files_properties(${ARGV} PROPERTIES
    LANGUAGE C COMPILE_OPTIONS "-x;assembler-with-cpp;-Wa,--noexecstack")
endfunction()
if(APPLE OR WIN32 OR NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  list(FILTER sources EXCLUDE REGEX "\\.S$")
endif()
zqsig_assemble_as_c(${sources})

add_library(zqsig STATIC ${sources})
target_compile_features(zqsig PUBLIC c_std_11)
target_include_directories(zqsig
  PUBLIC include
  PRIVATE crypto "${root}/drivers/accel" "${root}/overlay/generated")
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # A section for each function lets the linker drop what a firmware does not call.
  target_compile_options(zqsig PRIVATE -Wall -Wextra -ffunction-sections -fdata-sections)
endif()
