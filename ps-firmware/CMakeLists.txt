# The library and the driver, as the static target `zqsig`, for any C11 toolchain.
# docs/embedding.md describes the switches.
cmake_minimum_required(VERSION 3.18)
project(zqsig_library C)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)

# An option for each switch of config.h, with its default.
set(definitions)
file(STRINGS include/zqsig/config.h switches REGEX "^#define ZQSIG_WITH_")
foreach(switch IN LISTS switches)
  string(REGEX MATCH "(ZQSIG_WITH_[A-Z]+) ([01])" switch "${switch}")
  option(${CMAKE_MATCH_1} "See zqsig/config.h" ${CMAKE_MATCH_2})
  list(APPEND definitions "${CMAKE_MATCH_1}=$<BOOL:${${CMAKE_MATCH_1}}>")
endforeach()
if(NOT (ZQSIG_WITH_DEFAULT OR ZQSIG_WITH_PORTABLE OR ZQSIG_WITH_SMALL))
  message(FATAL_ERROR "zqsig needs one of ZQSIG_WITH_DEFAULT, _PORTABLE and _SMALL")
endif()

# And one for each scheme, which is a folder.
file(GLOB sources CONFIGURE_DEPENDS crypto/*/*.[cS] "${root}/drivers/accel/*.c")
file(GLOB schemes RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/crypto" crypto/*)
list(REMOVE_ITEM schemes accel common hash kem)
foreach(scheme IN LISTS schemes)
  string(TOUPPER "ZQSIG_WITH_${scheme}" switch)
  option(${switch} "Build crypto/${scheme}" ON)
  if(NOT ${switch})
    list(FILTER sources EXCLUDE REGEX "/crypto/${scheme}/[^/]*$")
  endif()
endforeach()
if(ZQSIG_WITH_STREAM AND NOT ZQSIG_WITH_MLDSA)
  message(FATAL_ERROR "ZQSIG_WITH_STREAM needs ZQSIG_WITH_MLDSA")
endif()

if(NOT ZQSIG_WITH_ACCEL)
  list(FILTER sources EXCLUDE REGEX "/(accel/|logic)[^/]*$")
endif()
if(NOT ZQSIG_WITH_SIGNING)
  list(FILTER sources EXCLUDE REGEX "/mldsa/([^/]*(keygen|sign)|dispatch_secret|online)\\.c$")
endif()
if(APPLE OR WIN32 OR NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  list(FILTER sources EXCLUDE REGEX "\\.S$")
  list(APPEND definitions ZQSIG_NO_ASSEMBLY)
endif()

# The C compiler assembles too, so that both see the same processor flags.
function(zqsig_assemble_as_c)
  list(FILTER ARGV INCLUDE REGEX "\\.S$")
  set_source_files_properties(${ARGV} PROPERTIES
    LANGUAGE C COMPILE_OPTIONS "-x;assembler-with-cpp;-Wa,--noexecstack")
endfunction()
zqsig_assemble_as_c(${sources})

add_library(zqsig STATIC ${sources})
target_compile_features(zqsig PUBLIC c_std_11)
target_compile_definitions(zqsig PUBLIC ${definitions})
target_include_directories(zqsig
  PUBLIC include
  PRIVATE crypto "${root}/drivers/accel" "${root}/overlay/generated")
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # A section for each function lets the linker drop what a firmware does not call.
  target_compile_options(zqsig PRIVATE -Wall -Wextra -ffunction-sections -fdata-sections)
endif()
