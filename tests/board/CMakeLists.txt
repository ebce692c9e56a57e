if(CMAKE_C_COMPILER MATCHES arm-linux)
  target_sources(library_cases PRIVATE neon_count.c)
  target_link_options(library_cases PRIVATE LINKER:--wrap=zq_keccak_neon_permute)
endif()
