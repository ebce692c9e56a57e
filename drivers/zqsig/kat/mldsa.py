"""The known-answer cases of ML-DSA."""

from zqsig.core.algorithms import choose
from zqsig.core.messages import Form, Framing
from zqsig.device.base import Device
from zqsig.kat.case import Case
from zqsig.schemes.mldsa import MlDsa


def run_case(scheme: MlDsa, device: Device, case: Case) -> str | None:
    if case.has("valid"):
        key, signature = case.hex("pk"), case.hex("sig")
        return case.compare_verdict(scheme.verify(device, key, *case_message(case), signature))
    if case.has("sig"):
        signed = scheme.sign(device, case.hex("sk"), *case_message(case), case.hex("rnd"))
        return case.compare(sig=signed.signature)
    pair = scheme.keygen(device, case.hex("seed"))
    return case.compare(pk=pair.public_key, sk=pair.private_key)


def case_message(case: Case) -> tuple[list[bytes], Framing]:
    """The message of a case in NIST's shape."""
    forms = {"external": Form.PURE, "internal": Form.INTERNAL, "mu": Form.MU}
    form = choose("interface", case.get("interface", str), forms)
    context = case.hex("ctx") if case.has("ctx") else b""
    function = case.hash("prehash") if case.has("prehash") else None
    if function and form is Form.PURE:
        form = Form.PREHASH
    return [case.hex("mu" if form is Form.MU else "msg")], Framing(form, context, function)
