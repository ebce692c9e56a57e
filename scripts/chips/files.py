"""The files that are written from the table of chips."""

import json
from pathlib import Path

from scripts.chips import table
from scripts.chips.table import KIB, Chip, Table
from scripts.common.paths import ROOT

_NOTICE = f"Generated from {table.SOURCE} by scripts/chips. Do not edit."


def c_header(chip: Chip) -> str:
    macros = {
        "ZQ_CHIP": f'"{chip.name}"',
        "ZQ_FULL_SPEED_MHZ": chip.mhz,
        "ZQ_STORE_BASE": f"0x{chip.store.address:08X}U",
        "ZQ_SECTOR_BYTES": chip.store.sector_kib * KIB,
        **chip.constants,
    }
    body = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    return f"/* {_NOTICE} */\n#ifndef ZQ_CHIP_H\n#define ZQ_CHIP_H\n\n{body}\n#endif\n"


def memory_map(chip: Chip) -> str:
    regions = "".join(
        f"  {name} ({region.access}) : ORIGIN = 0x{region.address:08X}, LENGTH = {region.kib}K\n"
        for name, region in chip.regions.items()
    )
    aliases = "".join(
        f'REGION_ALIAS("{name}", {other})\n'
        for name, other in chip.memory.items()
        if isinstance(other, str)
    )
    return f"/* {_NOTICE} */\nMEMORY {{\n{regions}}}\n{aliases}"


def toolchain_file(rows: Table, chip: Chip) -> str:
    definitions = " -DZQ_HAS_BUFFER_RAM" if "BUFFERS" in chip.regions else ""
    return f"""\
# {_NOTICE}
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER {rows.compiler})
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "{chip.core.flags} {rows.compile_flags}")
set(CMAKE_EXE_LINKER_FLAGS_INIT "{rows.link_flags}")

set(ZQ_CHIP {chip.name})
set(ZQ_CHIP_DEFINITIONS{definitions})
set(ZQ_BOARD {chip.board})
set(ZQ_LINKER_SCRIPT {chip.linker_script})
set(ZQ_FREERTOS_PORT {chip.core.freertos_port})
set(ZQ_FREERTOS_PORT_SOURCES {" ".join(chip.core.freertos_sources)})
"""


def python_module(rows: Table) -> str:
    def record(chip: Chip) -> str:
        fields = {
            "name": chip.core.name,
            "flags": chip.core.flags,
            "freertos_port": chip.core.freertos_port,
            "board": chip.board,
            "mhz": chip.mhz,
            "store_address": chip.store.address,
            "store_bytes": chip.store_bytes,
            "qemu_machine": chip.qemu,
            "virtual_board": chip.virtual_board,
        }
        lines = (f'        "{key}": {json.dumps(it)},\n' for key, it in fields.items() if it)
        return f'    "{chip.name}": {{\n{"".join(lines)}    }},\n'

    return f'''\
"""{_NOTICE}"""

from typing import Any

COMPILER = "{rows.compiler}"
RECORDS: dict[str, dict[str, Any]] = {{
{"".join(map(record, rows.chips))}}}
'''


def generated() -> dict[Path, str]:
    rows = table.read()
    files = {ROOT / "drivers/zqsig/toolchain/generated/chips.py": python_module(rows)}
    for chip in rows.chips:
        folder = ROOT / "ps-firmware/boards/generated" / chip.name
        files[folder / "chip.h"] = c_header(chip)
        files[folder / "memory.ld"] = memory_map(chip)
        files[folder / "toolchain.cmake"] = toolchain_file(rows, chip)
    return files
