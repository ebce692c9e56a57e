"""Times the library in this process."""

import statistics

from zqsig.bench.figures import Costs, Record, Series
from zqsig.bench.workload import Step, Workload
from zqsig.device import open_with
from zqsig.host import HostDevice
from zqsig.settings import Settings

_REPEATS = 5
_METRICS = ("cpu_cycles", "us")


class HostBench:
    def __init__(self, settings: Settings, workload: Workload) -> None:
        device = open_with(settings)
        assert isinstance(device, HostDevice)
        self._device = device
        self._workload = workload
        device.measure()

    def run(self, number: int) -> tuple[list[Step], dict[str, Costs]]:
        device = self._device
        runs = [self._workload.observe(device, number, device.take_calls) for _ in range(_REPEATS)]

        def median(operation: str, metric: str) -> float:
            totals = (sum(getattr(call, metric) for call in calls[operation]) for _, calls in runs)
            return float(statistics.median(totals))

        steps, operations = runs[-1]
        return steps, {name: {m: median(name, m) for m in _METRICS} for name in operations}

    def records(self, operation: str, series: Series) -> list[Record]:
        metrics = [metric for metric in _METRICS if any(series.values(metric))]
        return [series.record(metric, "measured", noisy=True) for metric in metrics]

    def close(self) -> None:
        self._device.close()
