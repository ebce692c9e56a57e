"""Known-answer tests: one JSON object a line, whose fields say what kind of case it is."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from zqsig.algorithms import HASHES, Hash, choose, scheme_named
from zqsig.device import Device, Form, Framing

_T = TypeVar("_T")


class Outcome(NamedTuple):
    name: str | None  # the case's id, where it has one
    failure: str | None


class _Case:
    """Typed access to a case's fields. Raises ValueError for one that is missing or malformed."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields

    def get(self, name: str, kind: type[_T]) -> _T:
        value = self.fields.get(name)
        if type(value) is not kind:
            raise ValueError(f"the field {name!r} is missing, or is not of type {kind.__name__}")
        return value

    def has(self, name: str) -> bool:
        return self.fields.get(name) is not None

    def hex(self, name: str) -> bytes:
        text = self.get(name, str)
        try:
            return bytes.fromhex(text)
        except ValueError:
            raise ValueError(f"the field {name!r} is not hex") from None

    def message(self) -> tuple[list[bytes], Framing]:
        forms = {"external": Form.PURE, "internal": Form.INTERNAL, "mu": Form.MU}
        form = choose("interface", self.get("interface", str), forms)
        context = self.hex("ctx") if self.has("ctx") else b""
        function = _hash(self.get("prehash", str)) if self.has("prehash") else None
        if function and form is Form.PURE:
            form = Form.PREHASH
        return [self.hex("mu" if form is Form.MU else "msg")], Framing(form, context, function)


def run_case(device: Device, line: bytes) -> Outcome:
    """A case that cannot be run has failed. Only a fault of the device raises."""
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return Outcome(None, "the line is not a JSON object")
    name = str(fields["id"]) if "id" in fields else None
    try:
        return Outcome(name, _runner(fields)(device, _Case(fields)))
    except ValueError as error:
        return Outcome(name, f"cannot run: {error}")


def _runner(fields: dict[str, Any]) -> Callable[[Device, _Case], str | None]:
    runners = {"digest": _digest, "valid": _verify, "sig": _sign, "seed": _keygen}
    for field, runner in runners.items():
        if field in fields:
            return runner
    raise ValueError(f"the kind of case is unknown: it has none of {', '.join(runners)}")


def _hash(name: str) -> Hash:
    """From NIST's spellings, such as SHA2-512/224 and SHAKE-128."""
    ours = name.lower().replace("sha2-", "sha").replace("shake-", "shake").replace("/", "-")
    return choose("hash", ours, HASHES)


def _compare(case: _Case, **results: bytes) -> str | None:
    wrong = [name for name, value in results.items() if value != case.hex(name)]
    return f"wrong {' and '.join(wrong)}" if wrong else None


def _digest(device: Device, case: _Case) -> str | None:
    function, length = _hash(case.get("set", str)), case.get("outlen", int)
    if length != len(case.hex("digest")):
        raise ValueError("outlen is not the digest's length")
    return _compare(case, digest=device.digest(function, [case.hex("msg")], length))


def _keygen(device: Device, case: _Case) -> str | None:
    pair = device.keygen(scheme_named(case.get("set", str)), case.hex("seed"))
    return _compare(case, pk=pair.public_key, sk=pair.private_key)


def _sign(device: Device, case: _Case) -> str | None:
    scheme = scheme_named(case.get("set", str))
    signed = device.sign(scheme, case.hex("sk"), *case.message(), case.hex("rnd"))
    return _compare(case, sig=signed.signature)


def _verify(device: Device, case: _Case) -> str | None:
    scheme, valid = scheme_named(case.get("set", str)), case.get("valid", bool)
    if device.verify(scheme, case.hex("pk"), *case.message(), case.hex("sig")) == valid:
        return None
    return "refused a valid signature" if valid else "accepted an invalid signature"
