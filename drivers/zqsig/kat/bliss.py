"""The known-answer cases of BLISS."""

from zqsig.device.base import Device
from zqsig.errors import InvalidKey
from zqsig.kat.case import Case
from zqsig.schemes.bliss import Bliss, named_by


def run_case(scheme: Bliss, device: Device, case: Case) -> str | None:
    """The key names the set, and one that cannot be read verifies nothing."""
    key, signature = case.hex("pk"), case.hex("sig")[: scheme.signature_bytes + 1]
    offered = key[: scheme.public_key_bytes + 1]
    scheme, framing = named_by(key) or scheme, scheme.framing(None, case.hash("hash").name)
    try:
        with device.turn(scheme):
            accepted = scheme.request_verify(device, offered, [case.hex("msg")], framing, signature)
    except InvalidKey:
        accepted = False
    failure = case.compare_verdict(accepted)
    if failure is None and case.has("sk"):
        return case.compare(pk=scheme.public_key(device, case.hex("sk")))
    return failure
