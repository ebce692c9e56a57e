"""What it costs to check a signature before it is released. The `sign` figures leave that out."""

from collections.abc import Iterator
from dataclasses import replace

from zqsig.bench.workload import MESSAGE_BYTES, SignatureWorkload, Step, Workload
from zqsig.device.base import Device
from zqsig.device.host import HostDevice
from zqsig.schemes.mldsa import MlDsa
from zqsig.settings import Offload

RUNS = 3  # the cost hardly depends on the key
METRICS = ("us", "cpu_cycles")


class _Check(SignatureWorkload):
    def run(self, device: Device, number: int) -> Iterator[Step]:
        seed, message, random = self.inputs(number)
        scheme, framing = self.scheme, self.framing
        with HostDevice() as host:
            public_key, private_key = scheme.keygen(host, seed)
            signature = scheme.sign(host, private_key, [message], framing, random).signature
        if self.settings.kind.has_vault:  # whose slot holds no public key
            public_key = scheme.public_key(device, private_key)
        yield Step("sign", scheme.verify(device, public_key, [message], framing, signature))

    def linkage(self, operation: str) -> None:
        return None


def check_of(workload: Workload) -> Workload | None:
    """None if there is no signature to check, or if the check is not made on this device."""
    settings, kind = workload.settings, workload.settings.kind
    if not isinstance(workload, SignatureWorkload) or kind.time_basis is None:
        return None
    if kind.has_vault and not isinstance(workload.scheme, MlDsa):
        return None
    variant = "small" if kind.has_vault and settings.variant == "small" else None
    software = replace(settings, offload=Offload.NONE, variant=variant)
    # A long message is hashed once, for the signature and its check alike.
    return _Check(workload.scheme, software, workload.framing, MESSAGE_BYTES)
