# One program, linked with the targets that another build tree exports. So a library is compiled
# once, however many programs use it. zqsig.toolchain.cmake.Tree.link sets the variables.
cmake_minimum_required(VERSION 3.18)
project(zqsig_program ${ZQ_LANGUAGES})

include(../sources.cmake)
include("${ZQ_EXPORTS}")

add_executable(program)
if(ZQ_SOURCES)
  zqsig_sources(TARGET program FILES ${ZQ_SOURCES})
endif()
list(GET ZQ_LANGUAGES -1 linker)
set_target_properties(program PROPERTIES OUTPUT_NAME "${ZQ_NAME}" LINKER_LANGUAGE ${linker}
  COMPILE_FLAGS "${ZQ_COMPILE_FLAGS}" LINK_FLAGS "${ZQ_LINK_FLAGS}")
target_link_libraries(program PRIVATE ${ZQ_LIBRARIES})
