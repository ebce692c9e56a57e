"""Known-answer tests: one JSON object a line, whose `set` says whose case it is.

Each family has a module here, whose `run_case` says what went wrong, if anything, and raises
ValueError if the case cannot be run.
"""

import importlib
import json
from pathlib import Path
from typing import NamedTuple

from zqsig.device.base import Device
from zqsig.errors import DoesNotFit, warn
from zqsig.kat.case import Case
from zqsig.schemes import set_named

_MAX_VALUES = 10_000  # parsed, each takes up to thirty times its length


class Outcome(NamedTuple):
    name: str | None  # the case's id, where it has one
    failure: str | None


def run_case(
    device: Device, line: bytes, folder: Path = Path(), *, stream: bool = False
) -> Outcome:
    """A case that cannot be run has failed. Only a fault of the device raises."""
    if line.count(b",") > _MAX_VALUES:
        return Outcome(None, f"the line has over {_MAX_VALUES} values")
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return Outcome(None, "the line is not a JSON object")
    name, case = str(fields["id"]) if "id" in fields else None, Case(fields, folder)
    try:
        if case.has("digest"):
            if stream:
                raise ValueError("streaming does not apply to a hash")
            return Outcome(name, _digest(device, case))
        scheme = set_named(case.get("set", str), streamed=stream)
        scheme.check(device.settings)
        warn(scheme.notice)
        family = importlib.import_module(f"{__name__}.{scheme.family}")
        return Outcome(name, family.run_case(scheme, device, case))
    except (ValueError, DoesNotFit) as error:
        return Outcome(name, f"cannot run: {error}")


def _digest(device: Device, case: Case) -> str | None:
    function, length = case.hash("set"), case.get("outlen", int)
    if length != len(case.hex("digest")):
        raise ValueError("outlen is not the digest's length")
    return case.compare(digest=device.digest(function, [case.hex("msg")], length))
