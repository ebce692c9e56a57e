"""From the costs of single runs to records."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from zqsig.bench.workload import Step, Workload

Record = dict[str, Any]
Costs = dict[str, float]  # of one operation, by metric
Advance = Callable[[int], None]  # is told of the runs as they end

TRUSTED_RUNS = 100


def unwatched(runs: int) -> None:
    """An Advance for a caller that shows no progress."""


class Bench(Protocol):
    """A device that can say what its operations cost."""

    def run(self, number: int) -> tuple[list[Step], dict[str, Costs]]:
        """What `Workload.observe` gives, with each operation's calls added up."""

    def records(self, operation: str, series: "Series") -> list[Record]: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Series:
    """One operation's costs in each run. Only signing has attempts."""

    costs: Sequence[Costs]
    attempts: Sequence[int] | None
    mean_attempts: float
    own_figures: dict[str, str] = field(default_factory=dict)  # the workload's metrics, and bases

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
    bench: Bench, workload: Workload, runs: int, advance: Advance = unwatched
) -> dict[str, Series]:
    costs: dict[str, list[Costs]] = {}
    attempts: dict[str, list[int]] = {}
    bases: dict[str, dict[str, str]] = {}
    for number in range(runs):
        steps, spent = bench.run(number)
        workload.check(number, steps)
        for name in spent:
            own = [step for step in steps if step.operation == name]
            figures = {metric: figure for step in own for metric, figure in step.figures.items()}
            figures |= workload.derived(spent[name] | {m: f.value for m, f in figures.items()})
            costs.setdefault(name, []).append(
                spent[name] | {m: f.value for m, f in figures.items()}
            )
            bases[name] = {metric: figure.basis for metric, figure in figures.items()}
            if counts := [step.attempts for step in own if step.attempts is not None]:
                attempts.setdefault(name, []).append(sum(counts))
        advance(1)
    return {
        name: Series(costs[name], attempts.get(name), workload.mean_attempts, bases[name])
        for name in costs
    }


def _group(keys: Sequence[int], values: Sequence[float]) -> dict[int, list[float]]:
    groups: dict[int, list[float]] = {}
    for key, value in zip(keys, values, strict=True):
        groups.setdefault(key, []).append(value)
    return groups
