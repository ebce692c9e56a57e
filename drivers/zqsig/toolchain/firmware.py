"""Cross-compiles the firmware. The same file serves a board and its simulator."""

from collections.abc import Sequence
from pathlib import Path

from zqsig.toolchain import freertos, tools
from zqsig.toolchain.cmake import Tree, Value, switches
from zqsig.toolchain.cores import A9, COMPILER, Core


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
    tools.require(COMPILER, "cmake", "ninja")
    definitions: dict[str, Value] = {
        "FREERTOS_KERNEL_PATH": str(freertos.kernel()),
        "ZQ_APPLICATION": [source.absolute() for source in (*(application or ()), *beside)],
        "ZQ_BOARDS": core.board_folder.parent,
        "ZQ_WITH_SERVICE": f"{application is None:d}",
        **switches(BROKEN=with_broken),
    }
    tree = Tree(
        f"{core.chip}-firmware",
        "ps-firmware/apps/service",
        {"C": COMPILER},
        definitions,
        toolchain=core.toolchain_file,
    )
    return tree.build("firmware") / "firmware.elf"
