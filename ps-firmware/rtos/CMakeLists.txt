# The kernel, with the port that the toolchain file names. It includes the board's FreeRTOSConfig.h.
set(port "${FREERTOS_KERNEL_PATH}/${ZQ_FREERTOS_PORT}")
set(kernel list.c queue.c tasks.c)
list(TRANSFORM kernel PREPEND "${FREERTOS_KERNEL_PATH}/")
list(TRANSFORM ZQ_FREERTOS_PORT_SOURCES PREPEND "${port}/")

add_library(zqsig_rtos OBJECT)
zqsig_sources(TARGET zqsig_rtos FILES rtos.c ${kernel} ${ZQ_FREERTOS_PORT_SOURCES})
target_link_libraries(zqsig_rtos PUBLIC zqsig_board)
target_include_directories(zqsig_board PUBLIC "${FREERTOS_KERNEL_PATH}/include" "${port}")
