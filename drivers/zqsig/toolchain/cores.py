"""The Arm cores, and the library as it is built for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from zqsig.core.sources import source_root
from zqsig.toolchain.cmake import Tree, switches

COMPILER = "arm-none-eabi-gcc"


@dataclass(frozen=True)
class Core:
    name: str
    target: tuple[str, ...]
    board: str  # its folder in ps-firmware/boards
    chip: str
    store_bytes: int  # the two sectors of flash that hold the vault

    @property
    def board_folder(self) -> Path:
        return source_root() / "ps-firmware" / "boards" / self.board

    @property
    def toolchain_file(self) -> Path:
        return source_root() / "ps-firmware" / "cmake" / "toolchains" / f"{self.name}.cmake"

    def library(self, flags: Sequence[str] = (), **with_switches: bool) -> Tree:
        """For programs with no board and no system."""
        return Tree(
            f"{self.name}-library",
            "drivers/sim/bare/runtime",
            {"C": COMPILER},
            switches(**with_switches),
            flags,
            self.toolchain_file,
        )


A9 = Core(
    "a9",
    ("-mcpu=cortex-a9", "-mfpu=neon", "-mfloat-abi=hard", "-marm"),
    "zynq",
    "zynq",
    2 * 64 * 1024,
)
M4 = Core(
    "m4",
    ("-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard", "-mthumb"),
    "stm32",
    "stm32f407",
    2 * 128 * 1024,
)
M3 = Core(
    "m3",
    ("-mcpu=cortex-m3", "-mfloat-abi=soft", "-mthumb"),
    "stm32",
    "stm32f207",
    2 * 128 * 1024,
)
CORES = {core.name: core for core in (M4, M3, A9)}
CHIPS = {core.chip: core for core in (A9, M4, M3)}
