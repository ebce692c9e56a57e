# The board that the toolchain file names, with its start-up code and linker scripts.
add_library(zqsig_board OBJECT)
add_subdirectory(common)
add_subdirectory(${ZQ_BOARD})
target_include_directories(zqsig_board PUBLIC ${ZQ_BOARD})
target_link_libraries(zqsig_board PUBLIC zqsig_headers)

list(TRANSFORM ZQ_LINKER_SCRIPTS PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/${ZQ_BOARD}/")
set_target_properties(zqsig_board PROPERTIES INTERFACE_LINK_DEPENDS "${ZQ_LINKER_SCRIPTS}")
list(TRANSFORM ZQ_LINKER_SCRIPTS PREPEND -T)
target_link_options(zqsig_board INTERFACE ${ZQ_LINKER_SCRIPTS})
