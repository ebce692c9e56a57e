"""Takes the library's figures from a virtual Cortex-M."""

from collections.abc import Sequence

from zqsig.bench.figures import Costs, Record, Series
from zqsig.bench.footprint import memory_records
from zqsig.bench.profile import function_costs
from zqsig.bench.workload import Step, Workload
from zqsig.settings import Settings
from zqsig.sim.stm32 import Call, VirtualStm32


class Stm32Bench:
    def __init__(self, settings: Settings, workload: Workload) -> None:
        self._settings = settings
        self._workload = workload
        self._device = VirtualStm32(settings)

    def run(self, number: int) -> tuple[list[Step], dict[str, Costs]]:
        self._device.measure()
        steps, calls = self._workload.observe(self._device, number, self._device.take_calls)
        return steps, {operation: _add_up(made) for operation, made in calls.items()}

    def records(self, operation: str, series: Series) -> list[Record]:
        return [
            series.record("cpu_cycles", "modelled") | {"wait_states": 0},
            series.record("cpu_instructions", "simulated"),
            *memory_records(self._device.core, operation, series, self._workload, self._settings),
        ]

    def close(self) -> None:
        self._device.close()


def _add_up(calls: Sequence[Call]) -> Costs:
    return function_costs(call.profile for call in calls) | {
        "cpu_cycles": sum(call.cycles for call in calls),
        "cpu_instructions": sum(call.instructions for call in calls),
        "stack_bytes": max(call.stack_bytes for call in calls),
    }
