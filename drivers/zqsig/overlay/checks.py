"""The steps of `zqsig doctor` that bring up the overlay."""

from collections.abc import Generator

import numpy as np

from zqsig.core.native import lib
from zqsig.errors import DeviceError
from zqsig.overlay.commands import OUTPUT, WORD_BYTES, command
from zqsig.overlay.description import REGISTERS
from zqsig.overlay.device import OverlayDevice
from zqsig.overlay.session import Session, polling_is_chosen
from zqsig.settings import Settings

STEPS = ("permissions", "bitstream", "clock", "ID", "DMA loopback", "interrupt")


def bring_up(settings: Settings) -> Generator[str, None, OverlayDevice]:
    """Yields what each of STEPS found. All but the last poll, so that each tests one thing."""
    polling = polling_is_chosen()
    session = Session(settings)
    try:
        yield "none are needed" if settings.kind.is_virtual else "root, and sole use of the logic"
        yield str(session.load())
        session.pynq.check_clock()
        yield f"{session.pynq.clock_mhz:g} MHz, by the PLL and its dividers"
        session.start()
        yield _identity(session)
        device = OverlayDevice(session)
        yield _loop_back(device)
        if not polling:
            session.ip.use_interrupt()
        yield "not used, as ZQSIG_POLL is set" if polling else "arrives"
    except BaseException:
        session.abandon()
        raise
    return device


def _identity(session: Session) -> str:
    version, config = (
        {key: field.of(session.ip.register(name)) for key, field in REGISTERS[name].fields.items()}
        for name in ("version", "config")
    )
    parts = (f"{key} {value}" for key, value in config.items())
    return ", ".join([f"version {version['major']}.{version['minor']}", *parts])


def _loop_back(device: OverlayDevice) -> str:
    """Each 32-bit word holds its own address, so that a word that is lost or moved shows."""
    pattern = 0xA5C30000 + np.arange(0, lib.ZQ_LIST_MAX_OUTPUT_BYTES, 4, dtype=np.uint32)
    words = pattern.nbytes // WORD_BYTES
    copy = [command("load", words=words), command("store", offset=OUTPUT, words=words)]
    try:
        result = device.run(copy, pattern, timeout=0.005)
    except DeviceError as error:
        raise DeviceError(f"{error}; is its master connected to the ACP?") from error
    wrong = np.count_nonzero(np.frombuffer(result.output, np.uint32) != pattern)
    if wrong:
        raise DeviceError(f"{wrong} of {pattern.size} words came back wrong; is the ACP coherent?")
    return (
        f"{len(result.output)} bytes each way in {result.counters.cycles} cycles ({device.basis})"
    )
