"""What an operation takes of flash and of static RAM, found by linking it alone for the A9."""

from typing import NamedTuple

from zqsig.bench.workload import Workload
from zqsig.device import WHOLE_MESSAGE_BYTES
from zqsig.settings import Offload, Settings
from zqsig.sim import firmware, model, toolchain


class Footprint(NamedTuple):
    flash_bytes: int
    static_bytes: int  # static data, and all that the caller lends


def footprint(operation: str, workload: Workload, settings: Settings) -> Footprint:
    symbols = _symbols(operation, workload, settings)
    lent = toolchain.Compilation(
        firmware.COMPILER,
        [*firmware.FLAGS, f"-DZQ_SET={workload.scheme.code}"],
        model.library_includes(),
        [model.simulator_root() / "zynq" / "footprint.c", firmware.board_folder() / "string.S"],
    )
    options = [*firmware.LINK_FLAGS, f"-Wl,--entry={symbols[0]}"]
    options += [f"-Wl,--require-defined={symbol}" for symbol in symbols]
    image = toolchain.link("footprint", firmware.COMPILER, [lent, firmware.library()], options)
    sizes = toolchain.run("arm-none-eabi-size", "--format=berkeley", image).splitlines()[1]
    code, data, zeroed = map(int, sizes.split()[:3])
    return Footprint(code + data, data + zeroed)


def _symbols(operation: str, workload: Workload, settings: Settings) -> list[str]:
    has_message = operation != "keygen"
    symbols = [f"zqsig_mldsa_{operation}{'_prepared' if has_message and settings.prepared else ''}"]
    if has_message and workload.hash:
        symbols += ["zqsig_hash_start", "zqsig_hash_update", "zqsig_hash_finish", "zq_lent_hash"]
    elif has_message and workload.message_bytes > WHOLE_MESSAGE_BYTES:
        symbols += [f"zqsig_mldsa_mu_{step}" for step in ("start", "update", "finish")]
        symbols.append("zq_lent_mu")
    if settings.offload:
        symbols += [
            "zqsig_driver_open",
            "zqsig_driver_accel",
            "zq_lent_driver",
            "zq_lent_dma_memory",
        ]
    if settings.offload != Offload.FULL:
        symbols.append("zq_lent_verify_workspace" if operation == "verify" else "zq_lent_workspace")
    return symbols
