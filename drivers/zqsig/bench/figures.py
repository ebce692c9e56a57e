"""From the costs of single runs to records."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from zqsig.bench.workload import OPERATIONS, Outputs, Workload

Record = dict[str, Any]
Costs = dict[str, float]  # of one operation, by metric

TRUSTED_RUNS = 100


class Bench(Protocol):
    """A device that can say what its operations cost."""

    def run(self, number: int) -> tuple[Outputs, dict[str, Costs]]:
        """Make a key, sign and verify; the costs are by operation."""

    def records(self, operation: str, series: "Series") -> list[Record]: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Series:
    """One operation's costs in each run. Only signing has attempts."""

    costs: Sequence[Costs]
    attempts: Sequence[int] | None
    mean_attempts: float

    def values(self, metric: str) -> list[float]:
        return [costs[metric] for costs in self.costs]

    def value(self, metric: str, *, noisy: bool = False) -> float:
        """The typical cost. For signing, a line through the runs, read at the mean attempts."""
        values = self.values(metric)
        if self.attempts is None or len(set(self.attempts)) < 2:
            return statistics.median(values) if noisy else statistics.fmean(values)
        if noisy:  # a run that the system interrupted must not tilt the line
            groups = _group(self.attempts, values)
            values = [statistics.median(groups[count]) for count in self.attempts]
        slope, intercept = statistics.linear_regression(self.attempts, values)
        return intercept + slope * self.mean_attempts

    def record(self, metric: str, basis: str, *, noisy: bool = False) -> Record:
        values = sorted(self.values(metric))
        record: Record = {
            "metric": metric,
            "value": round(self.value(metric, noisy=noisy), 2),
            "basis": basis,
            "runs": len(values),
            "mean": round(statistics.fmean(values), 2),
            "p99": round(values[math.ceil(0.99 * len(values)) - 1], 2),
        }
        if self.attempts is not None:
            record["attempts"] = {
                "theory": self.mean_attempts,
                "mean": round(statistics.fmean(self.attempts), 2),
                "seen": {str(n): runs for n, runs in sorted(Counter(self.attempts).items())},
            }
            record["provisional"] = len(values) < TRUSTED_RUNS
        return record


def measure(
    bench: Bench, workload: Workload, runs: int, advance: Callable[[int], None]
) -> dict[str, Series]:
    costs, attempts = [], []
    for number in range(runs):
        outputs, spent = bench.run(number)
        workload.check(number, outputs)
        costs.append(spent)
        attempts.append(outputs.signed.attempts)
        advance(1)
    return {
        operation: Series(
            [spent[operation] for spent in costs],
            attempts if operation == "sign" else None,
            workload.mean_attempts,
        )
        for operation in OPERATIONS
    }


def _group(keys: Sequence[int], values: Sequence[float]) -> dict[int, list[float]]:
    groups: dict[int, list[float]] = {}
    for key, value in zip(keys, values, strict=True):
        groups.setdefault(key, []).append(value)
    return groups
