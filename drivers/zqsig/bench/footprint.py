"""What an operation takes of flash and of static RAM, found by linking it alone."""

from typing import NamedTuple

from zqsig import toolchain
from zqsig.bench.figures import Record, Series
from zqsig.bench.workload import Linkage, Workload
from zqsig.core.sources import source_root
from zqsig.settings import Settings
from zqsig.toolchain import model
from zqsig.toolchain.cores import Core


class Footprint(NamedTuple):
    flash_bytes: int
    static_bytes: int  # static data, and all that the caller lends


def memory_records(
    core: Core, operation: str, series: Series, workload: Workload, settings: Settings
) -> list[Record]:
    linkage = workload.linkage(operation)
    if linkage is None:
        return []
    flash_bytes, static_bytes = footprint(core, operation, linkage, settings)
    parts = {"stack_bytes": int(max(series.values("stack_bytes"))), "static_bytes": static_bytes}
    return [
        {"metric": "ram_bytes", "value": sum(parts.values()), "basis": "simulated", **parts},
        {"metric": "flash_bytes", "value": flash_bytes, "basis": "measured"},
    ]


def footprint(core: Core, operation: str, linkage: Linkage, settings: Settings) -> Footprint:
    functions, lent = list(linkage.functions), list(linkage.lent)
    if settings.offload:
        functions += ["zqsig_driver_open", "zqsig_driver_accel"]
        lent += ["sizeof(zqsig_driver)", "ZQSIG_DMA_BYTES"]

    headers = sorted(source_root().glob("ps-firmware/include/zqsig/*.h"))
    image = core.library([], BROKEN=True, **_switches(operation, linkage, settings)).link(
        "footprint",
        [model.simulator_root() / "footprint.c"],
        ["zqsig_strings", "zqsig"],
        flags=[
            f"-DZQ_LENT_BYTES=({'+'.join(lent)})",
            *(f"-includezqsig/{header.name}" for header in headers),
        ],
        link_flags=[
            f"-Wl,--entry={functions[0]}",
            *(f"-Wl,--require-defined={symbol}" for symbol in [*functions, "zq_lent"]),
        ],
    )
    sizes = toolchain.run("arm-none-eabi-size", "--format=berkeley", image).splitlines()[1]
    code, data, zeroed = map(int, sizes.split()[:3])
    return Footprint(code + data, data + zeroed)


def _switches(operation: str, linkage: Linkage, settings: Settings) -> dict[str, bool]:
    """Those of zqsig/config.h that leave out what is not used."""
    software = settings.variant if settings.variant in ("portable", "small") else "default"
    unused = [name.upper() for name in ("default", "portable", "small") if name != software]
    unused += [] if settings.offload else ["ACCEL"]
    unused += ["SIGNING"] if operation == "verify" else []
    return dict.fromkeys((*unused, *linkage.without), False)
