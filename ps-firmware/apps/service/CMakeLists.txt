# The image of the service, firmware.elf, for the chip of a toolchain file in boards/generated.
cmake_minimum_required(VERSION 3.18)
project(zqsig_firmware C)

get_filename_component(firmware ../.. ABSOLUTE)
set(FREERTOS_KERNEL_PATH "" CACHE PATH "A copy of the FreeRTOS kernel")
set(ZQ_APPLICATION "" CACHE STRING "The sources of a product's own tasks")
set(ZQ_BOARDS "${firmware}/boards" CACHE PATH "The boards' folder")
option(ZQ_WITH_SERVICE "Off if ZQ_APPLICATION takes the place of the service and the library" ON)
option(ZQ_WITH_STREAM_REQUESTS "Off keeps only the streaming verifier that tokens need" ON)
if(NOT ZQ_BOARD OR NOT FREERTOS_KERNEL_PATH)
  message(FATAL_ERROR "Set FREERTOS_KERNEL_PATH, and CMAKE_TOOLCHAIN_FILE to that of a chip")
endif()

add_subdirectory("${firmware}" library EXCLUDE_FROM_ALL)
include("${firmware}/cmake/layers.cmake")
zqsig_add_layers(EXCLUDE_FROM_ALL)
add_subdirectory("${ZQ_BOARDS}" boards)
add_subdirectory("${firmware}/rtos" rtos)

# A port includes "board.h", and a product's tasks include "application.h".
target_include_directories(zqsig_board PUBLIC "${firmware}/hal" INTERFACE "${firmware}/service")

if(NOT ZQ_WITH_STREAM_REQUESTS)
  target_compile_definitions(zqsig_handlers PRIVATE ZQ_WITHOUT_STREAM_REQUESTS)
endif()

add_executable(firmware)
set_target_properties(firmware PROPERTIES SUFFIX .elf)
zqsig_sources(TARGET firmware FILES main.c ${ZQ_APPLICATION})
target_link_libraries(firmware PRIVATE zqsig_board zqsig_rtos)
if(ZQ_WITH_SERVICE)
  zqsig_sources(TARGET firmware FILES serve.c)
  target_link_libraries(firmware PRIVATE zqsig_link zqsig_service)
endif()
