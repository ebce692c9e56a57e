"""Generated from ps-firmware/boards/chips.toml by scripts/chips. Do not edit."""

from typing import Any

COMPILER = "arm-none-eabi-gcc"
RECORDS: dict[str, dict[str, Any]] = {
    "zynq": {
        "name": "a9",
        "flags": "-mcpu=cortex-a9 -mfpu=neon -mfloat-abi=hard -marm",
        "freertos_port": "portable/GCC/ARM_CA9",
        "board": "zynq",
        "mhz": 650,
        "store_address": 16646144,
        "store_bytes": 131072,
        "qemu_machine": "xilinx-zynq-a9",
        "virtual_board": "sim-zynq",
    },
    "stm32f407": {
        "name": "m4",
        "flags": "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard -mthumb",
        "freertos_port": "portable/GCC/ARM_CM4F",
        "board": "stm32",
        "mhz": 168,
        "store_address": 135004160,
        "store_bytes": 262144,
        "qemu_machine": "netduinoplus2",
        "virtual_board": "sim-m4",
    },
    "stm32f207": {
        "name": "m3",
        "flags": "-mcpu=cortex-m3 -mfloat-abi=soft -mthumb",
        "freertos_port": "portable/GCC/ARM_CM3",
        "board": "stm32",
        "mhz": 120,
        "store_address": 135004160,
        "store_bytes": 262144,
        "qemu_machine": "netduino2",
        "virtual_board": "sim-m3",
    },
}
