"""The Arm cores, and how the library is compiled for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from zqsig._sources import source_root
from zqsig.sim.model import library_includes, library_sources
from zqsig.sim.toolchain import Compilation

COMPILER = "arm-none-eabi-gcc"
_C_FLAGS = ("-std=c11", "-O2", "-g", "-ffunction-sections", "-fdata-sections", "-Wall", "-Wextra")


@dataclass(frozen=True)
class Core:
    name: str
    target: tuple[str, ...]
    board: str  # its folder in ps-firmware/boards
    scripts: tuple[str, ...]  # for the linker, in that folder
    store_bytes: int  # the two sectors of flash that hold the vault

    @property
    def chip(self) -> str:
        return Path(self.scripts[0]).stem

    @property
    def flags(self) -> tuple[str, ...]:
        return (*self.target, *_C_FLAGS)

    @property
    def link_flags(self) -> tuple[str, ...]:
        return (*self.target, "-nostartfiles", "-Wl,--gc-sections", "-Wl,-z,noexecstack")

    @property
    def board_folder(self) -> Path:
        return source_root() / "ps-firmware" / "boards" / self.board

    @property
    def string_functions(self) -> Path:
        """The board's memcpy and memset."""
        return self.board_folder / "string.S"

    def library(self, flags: Sequence[str] = ()) -> Compilation:
        assembly = sorted(source_root().glob("ps-firmware/crypto/*/*.S"))
        sources = [*library_sources(), *assembly]
        return Compilation(COMPILER, [*self.flags, *flags], library_includes(), sources)


A9 = Core(
    "a9",
    ("-mcpu=cortex-a9", "-mfpu=neon", "-mfloat-abi=hard", "-marm"),
    "zynq",
    ("zynq.ld",),
    2 * 64 * 1024,
)
M4 = Core(
    "m4",
    ("-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard", "-mthumb"),
    "stm32",
    ("stm32f407.ld", "sections.ld"),
    2 * 128 * 1024,
)
M3 = Core(
    "m3",
    ("-mcpu=cortex-m3", "-mfloat-abi=soft", "-mthumb"),
    "stm32",
    ("stm32f207.ld", "sections.ld"),
    2 * 128 * 1024,
)
CORES = {core.name: core for core in (M4, M3, A9)}
CHIPS = {core.chip: core for core in (A9, M4, M3)}
