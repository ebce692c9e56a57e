# zqsig_sources([TARGET name] [WITH SWITCH...] FILES file...)
# Adds files of the current folder to a target, by default the library, if every one of those
# ZQSIG_WITH_ switches is on.
function(zqsig_sources)
  cmake_parse_arguments(PARSE_ARGV 0 given "" TARGET "WITH;FILES")
  if(NOT given_TARGET)
    set(given_TARGET zqsig)
  endif()
  foreach(switch IN LISTS given_WITH)
    if(NOT DEFINED ZQSIG_WITH_${switch})
      message(FATAL_ERROR "There is no switch ZQSIG_WITH_${switch}")
    elseif(NOT ZQSIG_WITH_${switch})
      return()
    endif()
  endforeach()
  set(paths)
  foreach(file IN LISTS given_FILES)
    get_filename_component(path "${file}" ABSOLUTE)
    list(APPEND paths "${path}")
  endforeach()
  target_sources(${given_TARGET} PRIVATE ${paths})

  # The C compiler assembles too, so that both see the same processor flags.
  list(FILTER paths INCLUDE REGEX "\\.S$")
  if(paths)
    set_source_files_properties(${paths} TARGET_DIRECTORY ${given_TARGET} PROPERTIES
      LANGUAGE C COMPILE_OPTIONS "-x;assembler-with-cpp;-Wa,--noexecstack")
  endif()
endfunction()
