"""What an operation takes of flash and of static RAM, found by linking it alone."""

from collections.abc import Sequence
from typing import NamedTuple

from zqsig._sources import source_root
from zqsig.bench.figures import Record, Series
from zqsig.bench.workload import Workload
from zqsig.device import WHOLE_MESSAGE_BYTES
from zqsig.settings import Offload, Settings, Software
from zqsig.sim import model, toolchain
from zqsig.sim.cores import COMPILER, Core


class Needs(NamedTuple):
    """What a firmware that does only one operation calls, and what it lends."""

    functions: Sequence[str]
    lent: Sequence[str]  # sizes, as C expressions over the public headers


class Footprint(NamedTuple):
    flash_bytes: int
    static_bytes: int  # static data, and all that the caller lends


def memory_records(
    core: Core, operation: str, series: Series, workload: Workload, settings: Settings
) -> list[Record]:
    flash_bytes, static_bytes = footprint(core, operation, workload, settings)
    parts = {"stack_bytes": int(max(series.values("stack_bytes"))), "static_bytes": static_bytes}
    return [
        {"metric": "ram_bytes", "value": sum(parts.values()), "basis": "simulated", **parts},
        {"metric": "flash_bytes", "value": flash_bytes, "basis": "measured"},
    ]


def footprint(core: Core, operation: str, workload: Workload, settings: Settings) -> Footprint:
    functions, lent = map(list, _mldsa_needs(operation, workload, settings))
    if settings.offload:
        functions += ["zqsig_driver_open", "zqsig_driver_accel"]
        lent += ["sizeof(zqsig_driver)", "ZQSIG_DMA_BYTES"]

    switches = _switches(operation, settings)
    headers = sorted(source_root().glob("ps-firmware/include/zqsig/*.h"))
    caller = toolchain.Compilation(
        COMPILER,
        [*core.flags, f"-DZQ_LENT_BYTES=({'+'.join(lent)})"]
        + [f"-includezqsig/{header.name}" for header in headers],
        model.library_includes(),
        [model.simulator_root() / "footprint.c"],
    )
    strings = toolchain.Compilation(COMPILER, core.flags, [], [core.string_functions])
    options = [*core.link_flags, f"-Wl,--entry={functions[0]}"]
    options += [f"-Wl,--require-defined={symbol}" for symbol in [*functions, "zq_lent"]]
    compilations = [caller, strings, core.library(switches)]
    image = toolchain.link("footprint", COMPILER, compilations, options)
    sizes = toolchain.run("arm-none-eabi-size", "--format=berkeley", image).splitlines()[1]
    code, data, zeroed = map(int, sizes.split()[:3])
    return Footprint(code + data, data + zeroed)


def _switches(operation: str, settings: Settings) -> list[str]:
    """Those of zqsig/config.h that leave out what is not used."""
    unused = [software.name for software in Software if software != settings.software]
    unused += [] if settings.offload else ["ACCEL"]
    unused += ["SIGNING"] if operation == "verify" else []
    return [f"-DZQSIG_WITH_{name}=0" for name in unused]


def _mldsa_needs(operation: str, workload: Workload, settings: Settings) -> Needs:
    has_message = operation != "keygen"
    call = f"{operation}_prepared" if has_message and settings.prepared else operation
    functions, lent = [f"zqsig_mldsa_{call}"], []
    if has_message and workload.hash:
        functions += [f"zqsig_hash_{step}" for step in ("start", "update", "finish")]
        lent.append("sizeof(zqsig_hash)")
    elif has_message and workload.message_bytes > WHOLE_MESSAGE_BYTES:
        functions += [f"zqsig_mldsa_mu_{step}" for step in ("start", "update", "finish")]
        lent.append("sizeof(zqsig_mldsa_mu)")
    if settings.offload != Offload.FULL:
        sized_as = (operation if operation == "verify" else call).upper()
        arguments = f"{workload.scheme.code},{int(settings.software)},ZQSIG_MLDSA_CALL_{sized_as}"
        lent.append(f"ZQSIG_MLDSA_WORKSPACE_FOR({arguments})")
    return Needs(functions, lent)
