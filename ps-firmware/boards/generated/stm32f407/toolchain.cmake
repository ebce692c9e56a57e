# Generated from ps-firmware/boards/chips.toml by scripts/chips. Do not edit.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard -mthumb -std=c11 -O2 -g -ffunction-sections -fdata-sections -Wall -Wextra")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-nostartfiles -Wl,--gc-sections -Wl,-z,noexecstack")

set(ZQ_CHIP stm32f407)
set(ZQ_CHIP_DEFINITIONS -DZQ_HAS_BUFFER_RAM)
set(ZQ_BOARD stm32)
set(ZQ_LINKER_SCRIPT sections.ld)
set(ZQ_FREERTOS_PORT portable/GCC/ARM_CM4F)
set(ZQ_FREERTOS_PORT_SOURCES port.c)
