"""The known-answer cases of the streaming verifiers."""

from zqsig.core.messages import Framing
from zqsig.device.base import Device
from zqsig.errors import InvalidKey
from zqsig.kat.case import Case
from zqsig.kat.mldsa import case_message
from zqsig.schemes.stream import Streamed


def run_case(scheme: Streamed, device: Device, case: Case) -> str | None:
    if not case.has("valid"):
        raise ValueError("a streaming verifier has only cases of verification")
    if case.has("version") and case.get("version", str) != scheme.version:
        raise ValueError(f"the case is for another version of {scheme.name}")
    pieces, framing = (
        case_message(case) if case.has("interface") else ([case.hex("msg")], Framing())
    )
    key, signature = _case_key(case, scheme.public_key_bytes), case.hex("sig")
    try:
        return case.compare_verdict(scheme.verify(device, key, pieces, framing, signature))
    except InvalidKey:
        return case.compare_verdict(False)


def _case_key(case: Case, length: int) -> bytes:
    if not case.has("pk_file"):
        return case.hex("pk")
    path = case.folder / case.get("pk_file", str)
    try:
        with path.open("rb") as file:
            return file.read(length + 1)
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
