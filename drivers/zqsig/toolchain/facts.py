"""What reports quote from the C headers that define it."""

import re
from typing import NamedTuple

from zqsig.core.sources import source_root
from zqsig.toolchain.model import simulator_root


class Assumption(NamedTuple):
    value: int
    meaning: str  # reads on from the value


def assumptions() -> dict[str, Assumption]:
    text = (simulator_root() / "assumptions.h").read_text()
    found = re.findall(r"ZQ_(\w+) = (\d+), +/\* (.*?) +\*/", text)
    return {name.lower(): Assumption(int(value), meaning) for name, value, meaning in found}


def units() -> dict[str, int]:
    """Each unit of the logic, and its bit in the busy and stall masks."""
    text = (source_root() / "overlay" / "generated" / "zqsig_regs.h").read_text()
    found = re.findall(r"^#define ZQ_UNIT_(\w+) (\d+)$", text, re.MULTILINE)
    return {name.lower(): int(bit) for name, bit in found}
