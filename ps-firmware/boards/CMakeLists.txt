# The board that the toolchain file names, with its start-up code and linker scripts.
add_library(zqsig_board OBJECT)
add_subdirectory(common)
add_subdirectory(${ZQ_BOARD})
set(generated "${CMAKE_CURRENT_SOURCE_DIR}/generated/${ZQ_CHIP}")
target_include_directories(zqsig_board PUBLIC ${ZQ_BOARD} "${generated}")
target_link_libraries(zqsig_board PUBLIC zqsig_headers)

set(scripts "${generated}/memory.ld" "${CMAKE_CURRENT_SOURCE_DIR}/${ZQ_BOARD}/${ZQ_LINKER_SCRIPT}")
set_target_properties(zqsig_board PROPERTIES INTERFACE_LINK_DEPENDS "${scripts}")
list(TRANSFORM scripts PREPEND -T)
target_link_options(zqsig_board INTERFACE ${scripts})
