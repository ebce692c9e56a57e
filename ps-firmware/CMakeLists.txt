# The library and the driver, as the static target `zqsig`, for any C11 toolchain.
# docs/embedding.md describes the switches.
cmake_minimum_required(VERSION 3.18)
file(STRINGS include/zqsig/version.h version REGEX "^#define ZQSIG_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(zqsig_library VERSION ${version} LANGUAGES C)

include(cmake/sources.cmake)
get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)

# An option for each switch of config.h, with its default.
set(definitions)
file(STRINGS include/zqsig/config.h switches REGEX "^#define ZQSIG_WITH_")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/zqsig/config.h)
foreach(switch IN LISTS switches)
  string(REGEX MATCH "(ZQSIG_WITH_[A-Z]+) ([01])" switch "${switch}")
  option(${CMAKE_MATCH_1} "See zqsig/config.h" ${CMAKE_MATCH_2})
  list(APPEND definitions "${CMAKE_MATCH_1}=$<BOOL:${${CMAKE_MATCH_1}}>")
endforeach()
if(NOT (ZQSIG_WITH_DEFAULT OR ZQSIG_WITH_PORTABLE OR ZQSIG_WITH_SMALL))
  message(FATAL_ERROR "zqsig needs one of ZQSIG_WITH_DEFAULT, _PORTABLE and _SMALL")
endif()

set(ZQSIG_WITH_ASSEMBLY ON)
if(APPLE OR WIN32 OR NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  set(ZQSIG_WITH_ASSEMBLY OFF)
  list(APPEND definitions ZQSIG_NO_ASSEMBLY)
endif()

add_library(zqsig STATIC)
add_library(zqsig::zqsig ALIAS zqsig)
target_compile_features(zqsig PUBLIC c_std_11)
target_compile_definitions(zqsig PUBLIC ${definitions})
set(internal_includes
  "${CMAKE_CURRENT_SOURCE_DIR}/crypto" "${root}/drivers/accel" "${root}/overlay/generated")
target_include_directories(zqsig
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  PRIVATE ${internal_includes})
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # A section for each function lets the linker drop what a firmware does not call.
  target_compile_options(zqsig PRIVATE -Wall -Wextra -ffunction-sections -fdata-sections)
endif()

# Every header and switch, and no code: for the service, the boards and the tests.
add_library(zqsig_headers INTERFACE)
target_compile_definitions(zqsig_headers INTERFACE ${definitions})
target_include_directories(zqsig_headers INTERFACE include ${internal_includes})

foreach(folder common hash kem)
  add_subdirectory(crypto/${folder})
endforeach()
foreach(scheme mldsa bliss glp mlkem newhope stream)
  string(TOUPPER "ZQSIG_WITH_${scheme}" switch)
  if(${switch})
    add_subdirectory(crypto/${scheme})
  endif()
endforeach()
if(ZQSIG_WITH_STREAM AND NOT ZQSIG_WITH_MLDSA)
  message(FATAL_ERROR "ZQSIG_WITH_STREAM needs ZQSIG_WITH_MLDSA")
endif()
if(ZQSIG_WITH_BENCH)
  add_subdirectory(crypto/bench)
endif()
if(ZQSIG_WITH_ACCEL)
  add_subdirectory(crypto/accel)
  add_subdirectory("${root}/drivers/accel" driver)
endif()

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(cmake/install.cmake)
endif()
