add_executable(kem_cases cases.c)
target_link_libraries(kem_cases harness mock_accel)
# The linker drops the mock's parts that call ML-DSA, which a build of the KEMs alone lacks.
target_compile_options(mock_accel PRIVATE -ffunction-sections)
target_link_options(kem_cases PRIVATE LINKER:--gc-sections)

add_executable(kem_residue residue.c)
