# What stands between overlay_model.h and the Verilated overlay, which verilated/ builds.
add_library(zqsig_buses STATIC memory_port.cpp overlay_model.cpp)
set_target_properties(zqsig_buses PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(zqsig_buses PUBLIC ..)
