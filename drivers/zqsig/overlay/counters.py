"""The logic's own cycle counters."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from zqsig.overlay.description import ENUMS


@dataclass(frozen=True)
class Counters:
    """Clock cycles with work in hand, and those in which each unit was busy or was held up."""

    cycles: int
    busy: dict[str, int]
    stall: dict[str, int]


class CountedCall(NamedTuple):
    request: int
    us: float
    counters: Counters


def counted_between(before: Any, after: Any) -> Counters:
    """From two readings of zq_counters, which wrap at 32 bits."""

    def rise(old: int, new: int) -> int:
        return (new - old) % 2**32

    units = ENUMS["unit"].items()
    return Counters(
        rise(before.cycles, after.cycles),
        {unit: rise(before.busy[i], after.busy[i]) for unit, i in units},
        {unit: rise(before.stall[i], after.stall[i]) for unit, i in units},
    )
