"""The known-answer cases of GLP."""

from zqsig.core.messages import Framing
from zqsig.device.base import Device
from zqsig.errors import InvalidKey
from zqsig.kat.case import Case
from zqsig.schemes.glp import Glp


def run_case(scheme: Glp, device: Device, case: Case) -> str | None:
    """A key that cannot be read verifies nothing."""
    key = case.hex("pk")[: scheme.public_key_bytes + 1]
    signature = case.hex("sig")[: scheme.signature_bytes + 1]
    try:
        with device.turn(scheme):
            accepted = scheme.request_verify(device, key, [case.hex("msg")], Framing(), signature)
    except InvalidKey:
        accepted = False
    failure = case.compare_verdict(accepted)
    if failure is None and case.has("sk"):
        return case.compare(pk=scheme.public_key(device, case.hex("sk")))
    return failure
