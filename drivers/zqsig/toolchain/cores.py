"""The chips of ps-firmware/boards/chips.toml, and the library as it is built for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from zqsig.core.sources import source_root
from zqsig.toolchain.cmake import Tree, switches
from zqsig.toolchain.generated.chips import COMPILER as COMPILER
from zqsig.toolchain.generated.chips import RECORDS


@dataclass(frozen=True)
class Core:
    """An Arm core, in one chip."""

    chip: str
    name: str
    flags: str
    freertos_port: str
    board: str  # its folder in ps-firmware/boards
    mhz: int
    store_address: int
    store_bytes: int  # the two sectors of flash that hold the vault
    qemu_machine: str | None = None
    virtual_board: str | None = None

    @property
    def target(self) -> list[str]:
        return self.flags.split()

    @property
    def board_folder(self) -> Path:
        return source_root() / "ps-firmware" / "boards" / self.board

    @property
    def toolchain_file(self) -> Path:
        return source_root() / "ps-firmware/boards/generated" / self.chip / "toolchain.cmake"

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


CHIPS = {chip: Core(chip, **record) for chip, record in RECORDS.items()}
# By the core's name, the chip that the simulator has it in.
CORES = {core.name: core for core in CHIPS.values() if core.virtual_board}
A9, M4, M3 = CORES["a9"], CORES["m4"], CORES["m3"]
