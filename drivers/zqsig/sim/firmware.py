"""Cross-compiles the firmware. The same file serves a board and its simulator."""

from collections.abc import Sequence
from pathlib import Path

from zqsig._sources import source_root
from zqsig.sim import freertos, toolchain
from zqsig.sim.cores import A9, COMPILER, Core
from zqsig.sim.model import library_includes
from zqsig.sim.toolchain import Compilation


def build_firmware(
    application: Sequence[Path] | None = None,
    core: Core = A9,
    *,
    with_broken: bool = False,
    beside: Sequence[Path] = (),
) -> Path:
    """The ELF file. `application` takes the place of the service, the library and the driver;
    the sources in `beside` are added to them.

    The service offers Rainbow and GeMSS only `with_broken`, as on the virtual boards.
    """
    toolchain.require(COMPILER)
    board, kernel = core.board_folder, freertos.kernel()
    system = [board, board.parent, *freertos.includes(core.name)]
    service = source_root() / "ps-firmware" / "service"
    sources = (
        sorted(service.rglob("*.c")) if application is None else [service / "main.c", *application]
    )
    sources += [*beside, *sorted(board.glob("*.[cS]")), *sorted(board.parent.glob("*.c"))]
    port = kernel / freertos.PORTS[core.name]
    kernel_sources = [*sorted(kernel.glob("*.c")), *sorted(port.glob("*.[cS]"))]
    compilations = [
        Compilation(COMPILER, core.flags, [*system, service, *library_includes()], sources),
        Compilation(COMPILER, core.flags, system, kernel_sources),
        *([core.library([f"-DZQSIG_WITH_BROKEN={with_broken:d}"])] if application is None else []),
    ]
    options: list[str | Path] = [*core.link_flags]
    for script in core.scripts:
        options += ["-T", board / script]
    return toolchain.link(f"{core.chip}.elf", COMPILER, compilations, options)
