"""The virtual STM32F407 and STM32F207 as Devices, with the figures of their side channel."""

from dataclasses import dataclass
from pathlib import Path

from zqsig.link.device import LinkedDevice
from zqsig.link.frames import Link
from zqsig.settings import Settings
from zqsig.sim import emulator, toolchain
from zqsig.sim.cores import COMPILER, CORES
from zqsig.sim.firmware import build_firmware
from zqsig.sim.process import TIMEOUT_SECONDS, BoardProcess


@dataclass(frozen=True)
class Call:
    """What one library call cost."""

    request: int
    cycles: int
    instructions: int
    stack_bytes: int
    profile: dict[str, tuple[int, int]]  # by function: its own cycles, and calls


class VirtualStm32(LinkedDevice):
    """`elf` stands in for the firmware."""

    def __init__(self, settings: Settings, *, elf: Path | None = None) -> None:
        toolchain.require("g++", COMPILER)
        self.core = CORES[settings.on.removeprefix("sim-")]
        elf = elf or build_firmware(core=self.core, with_broken=True)
        self.process = BoardProcess(emulator.build("stm32"), elf, self.core.name)
        super().__init__(settings, Link(self.process, TIMEOUT_SECONDS))

    def measure(self) -> None:
        """Record every library call from now on. No interrupt is taken during one."""
        self.process.command("measure", self.link.timeout)

    def take_calls(self) -> list[Call]:
        return [Call(**call) for call in self.process.command("take", self.link.timeout)]


def open_device(settings: Settings) -> VirtualStm32:
    return VirtualStm32(settings)
