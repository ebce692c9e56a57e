"""Divides a call's time between the CPU, transfer and the logic. The three add up to the whole."""

from collections.abc import Mapping
from heapq import merge

from zqsig.bench.figures import Costs
from zqsig.sim.zynq import Call

PARTS = ("cpu_us", "transfer_us", "logic_us")

_DMA_UNITS = ("load", "store")


def from_trace(call: Call, units: Mapping[str, int], mhz: float) -> Costs:
    """A moment is the logic's if a unit other than the DMA works in it, or else the CPU's if it
    executes code. The rest is transfer: DMA, registers, cache maintenance, interrupt latency."""
    computing = sum(1 << bit for unit, bit in units.items() if unit not in _DMA_UNITS)
    changes = merge(
        ((cycle, "cpu", state == "running") for cycle, state in call.cpu_trace),
        ((cycle, "logic", bool(busy & computing)) for cycle, busy, _ in call.unit_trace),
        key=lambda change: change[0],
    )
    length = call.us * mhz
    parts = dict.fromkeys(PARTS, 0.0)
    working = {"cpu": True, "logic": False}
    since = 0.0
    for cycle, side, works in [*changes, (length, "cpu", False)]:
        until = min(max(cycle, since), length)
        part = "logic_us" if working["logic"] else "cpu_us" if working["cpu"] else "transfer_us"
        parts[part] += (until - since) / mhz
        since, working[side] = until, works
    return parts


def from_counters(costs: Costs, mhz: float) -> Costs:
    """Counters hold totals, not moments, so this split is coarser: units that overlap count as if
    they did not, and all that the CPU does while the logic is idle counts as the CPU's."""
    whole = costs["us"]
    active = min(costs.get("active_cycles", 0) / mhz, whole)
    busy = sum(cycles for unit, cycles in busy_cycles(costs).items() if unit not in _DMA_UNITS)
    logic = min(busy / mhz, active)
    return {"cpu_us": whole - active, "transfer_us": active - logic, "logic_us": logic}


def busy_cycles(costs: Mapping[str, float]) -> dict[str, float]:
    """By unit."""
    suffix = "_busy_cycles"
    return {name.removesuffix(suffix): n for name, n in costs.items() if name.endswith(suffix)}
