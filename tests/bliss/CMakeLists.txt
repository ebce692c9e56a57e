add_executable(bliss_cases broken_logic.c cases.c)
target_link_libraries(bliss_cases harness)

add_library(bliss_probe OBJECT broken_logic.c probe.c)
