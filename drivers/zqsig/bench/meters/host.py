"""Times the library in this process, on one core."""

import ctypes
import os
import statistics
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from zqsig.bench.figures import Costs, Record, Series
from zqsig.bench.workload import Step, Workload
from zqsig.device.host import HostDevice
from zqsig.opening import open_with
from zqsig.settings import Settings

REPEATS = 5
_METRICS = ("cpu_cycles", "us")


@contextmanager
def pinned() -> Iterator[int | None]:
    """Keep this thread on the core where it is, and give its number; None if the system cannot."""
    allowed: set[int] = set()
    try:
        allowed = os.sched_getaffinity(0)
        core = int(ctypes.CDLL(None).sched_getcpu())
        os.sched_setaffinity(0, {core})
    except (AttributeError, OSError, ValueError):
        allowed = set()
    try:
        yield core if allowed else None
    finally:
        if allowed:
            os.sched_setaffinity(0, allowed)


def measured_records(series: Series, core: int | None) -> list[Record]:
    metrics = [metric for metric in _METRICS if any(series.values(metric))]
    return [series.record(metric, "measured", noisy=True) | {"core": core} for metric in metrics]


class HostBench:
    def __init__(self, settings: Settings, workload: Workload) -> None:
        device = open_with(settings)
        assert isinstance(device, HostDevice)
        self._device = device
        self._workload = workload
        self._pinning = ExitStack()
        self._core = self._pinning.enter_context(pinned())
        device.measure()

    def run(self, number: int) -> tuple[list[Step], dict[str, Costs]]:
        device = self._device
        runs = [self._workload.observe(device, number, device.take_calls) for _ in range(REPEATS)]

        def median(operation: str, metric: str) -> float:
            totals = (sum(getattr(call, metric) for call in calls[operation]) for _, calls in runs)
            return float(statistics.median(totals))

        steps, operations = runs[-1]
        return steps, {name: {m: median(name, m) for m in _METRICS} for name in operations}

    def records(self, operation: str, series: Series) -> list[Record]:
        return measured_records(series, self._core)

    def close(self) -> None:
        self._pinning.close()
        self._device.close()
