"""Cross-compiles the firmware for the Zynq. The same file serves a board and the simulator."""

from collections.abc import Sequence
from pathlib import Path

from zqsig._sources import source_root
from zqsig.sim import freertos, toolchain
from zqsig.sim.cores import A9
from zqsig.sim.cores import COMPILER as COMPILER
from zqsig.sim.model import library_includes
from zqsig.sim.toolchain import Compilation

FLAGS = A9.flags
LINK_FLAGS = A9.link_flags


def board_folder() -> Path:
    return A9.board_folder


def library() -> Compilation:
    return A9.library()


def build_firmware(application: Sequence[Path] | None = None) -> Path:
    """The ELF file. `application` takes the place of the service, the library and the driver."""
    toolchain.require(COMPILER)
    board, kernel = board_folder(), freertos.kernel()
    service = source_root() / "ps-firmware" / "service"
    system = [board, kernel / "include", kernel / freertos.PORT]
    sources = (
        sorted(service.glob("*.c")) if application is None else [service / "main.c", *application]
    )
    sources += sorted(board.glob("*.[cS]"))
    compilations = [
        Compilation(COMPILER, FLAGS, [*system, service, *library_includes()], sources),
        Compilation(COMPILER, FLAGS, system, [kernel / name for name in freertos.SOURCES]),
        *([library()] if application is None else []),
    ]
    return toolchain.link(
        "zynq.elf", COMPILER, compilations, [*LINK_FLAGS, "-T", board / "zynq.ld"]
    )
