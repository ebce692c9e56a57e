add_executable(glp_cases cases.c)
target_link_libraries(glp_cases harness)
target_link_options(glp_cases PRIVATE LINKER:--wrap=zq_glp_stream,--wrap=zq_glp_stream_avx2)

add_executable(glp_residue residue.c)
