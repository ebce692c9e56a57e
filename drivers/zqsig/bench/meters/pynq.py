"""Takes the library's figures from the logic's own counters, and on a board from its clock."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from zqsig.bench.figures import Costs, Record, Series
from zqsig.bench.workload import Step, Workload
from zqsig.settings import Settings

if TYPE_CHECKING:
    from zqsig.overlay.counters import CountedCall


class PynqBench:
    def __init__(self, settings: Settings, workload: Workload) -> None:
        from zqsig.overlay.description import ENUMS  # the package is slow to import
        from zqsig.overlay.device import open_device

        # In simulation the time is the simulator's, and means nothing.
        self._is_timed = settings.kind.time_basis is not None
        if not self._is_timed and not settings.offload:
            raise ValueError(f"{settings.on} counts only the logic's cycles: use sim-zynq or host")
        self._units = list(ENUMS["unit"]) if settings.offload else []
        self._workload = workload
        self._device = open_device(settings)
        self._device.measure()

    def run(self, number: int) -> tuple[list[Step], dict[str, Costs]]:
        steps, calls = self._workload.observe(self._device, number, self._device.take_counted_calls)
        return steps, {operation: self._add_up(made) for operation, made in calls.items()}

    def records(self, operation: str, series: Series) -> list[Record]:
        basis = self._device.basis
        records = [series.record("us", basis, noisy=True)] if self._is_timed else []
        if self._units:
            records.append(series.record("active_cycles", basis))
        records += [
            {
                "metric": metric,
                "value": round(series.value(metric), 1),
                "basis": basis,
                "unit": unit,
            }
            for unit in self._units
            for metric in (f"{unit}_busy_cycles", f"{unit}_stall_cycles")
        ]
        return [record | {"clock_mhz": self._device.clock_mhz} for record in records]

    def close(self) -> None:
        self._device.close()

    def _add_up(self, calls: "Sequence[CountedCall]") -> Costs:
        costs: Costs = {"active_cycles": sum(call.counters.cycles for call in calls)}
        if self._is_timed:
            costs["us"] = sum(call.us for call in calls)
        for unit in self._units:
            costs[f"{unit}_busy_cycles"] = sum(call.counters.busy[unit] for call in calls)
            costs[f"{unit}_stall_cycles"] = sum(call.counters.stall[unit] for call in calls)
        return costs
