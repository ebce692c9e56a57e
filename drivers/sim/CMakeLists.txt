# The simulators. Those with logic are libraries here, to be linked with one overlay's model.
cmake_minimum_required(VERSION 3.18)
project(zqsig_simulators CXX)

set(ZQ_UNICORN "" CACHE PATH "Unicorn's include/ and lib/; without it, only the bus models")

add_compile_options(-std=c++20 -O2 -Wall -Wextra)
add_subdirectory(logic)
set(exported zqsig_buses)
if(ZQ_UNICORN)
  foreach(folder arm bare stm32 zynq)
    add_subdirectory(${folder})
  endforeach()
  list(APPEND exported zqsig_emulator zqsig_zynq)
endif()
export(TARGETS ${exported} FILE exports.cmake)
