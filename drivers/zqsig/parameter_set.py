"""What signature schemes and key-encapsulation mechanisms have in common."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from zqsig.cases import Case
from zqsig.device import Device
from zqsig.errors import InvalidKey
from zqsig.link.protocol import Reply
from zqsig.messages import Framing, KeyPair
from zqsig.settings import OVERLAYS, STEPS, Offload, Settings

if TYPE_CHECKING:
    from zqsig.bench.workload import Workload


@dataclass(frozen=True)
class ParameterSet(ABC):
    """All that a device, `zqsig kat` and `zqsig bench` know of a scheme."""

    name: str
    code: int  # the set's number in the C library
    public_key_bytes: int
    private_key_bytes: int

    notice: ClassVar[str | None] = None  # a warning, wherever a user picks the scheme
    variants: ClassVar[tuple[str, ...]] = ("portable",)
    steps: ClassVar[Offload] = Offload.KECCAK  # what it can offload call by call
    overlays: ClassVar[tuple[str, ...]] = OVERLAYS
    workload_class: ClassVar[str]  # MODULE.CLASS in schemes/, imported only for a benchmark
    mean_attempts = 1.0  # in theory

    def check(self, settings: Settings) -> None:
        """Raise ValueError if a setting does not apply."""
        if settings.variant not in (None, *self.variants):
            raise self._refusal(f"variant {settings.variant!r}", self.variants)
        usable = [name for name, step in STEPS.items() if step & self.steps]
        for name, step in STEPS.items():
            if settings.offload != Offload.FULL and step & settings.offload and name not in usable:
                raise self._refusal(f"accel {name!r}", usable)
        if settings.offload and settings.overlay not in (None, *self.overlays):
            raise self._refusal(f"overlay {settings.overlay!r}", self.overlays)

    def framing(self, context: bytes | None, hash_name: str | None) -> Framing:
        """From the user's choices, each None if it was not made."""
        if context is not None:
            raise self._refusal("a context")
        if hash_name is not None:
            raise self._refusal("a choice of hash")
        return Framing()

    def require_key_length(self, name: str, value: bytes, length: int) -> None:
        if len(value) != length:
            raise InvalidKey(f"the {name} has {len(value)} bytes, and {self.name} needs {length}")

    @abstractmethod
    def run_case(self, device: Device, case: Case) -> str | None:
        """What went wrong, if anything. Raises ValueError if the case cannot be run."""

    def workload(
        self, settings: Settings, hash_name: str | None = None, message_bytes: int = 59
    ) -> "Workload":
        """What `zqsig bench` measures."""
        module, name = self.workload_class.split(".")
        kind: type[Workload] = getattr(importlib.import_module(f"zqsig.schemes.{module}"), name)
        framing = self.framing(None, hash_name)
        return kind(self, settings, framing, message_bytes, self.mean_attempts)

    def _key_pair(self, reply: Reply) -> KeyPair:
        return KeyPair(reply.string(self.public_key_bytes), reply.string(self.private_key_bytes))

    def _refusal(self, what: str, choices: Iterable[str] = ()) -> ValueError:
        offer = f", which has {', '.join(choices)}" if choices else ""
        return ValueError(f"{what} does not apply to {self.name}{offer}")
