"""A board's figures beside the simulator's. A board cannot run the simulator, so those are read
from the JSON file of an earlier ablation; the package carries one for the default schemes."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from zqsig.bench.ablation.plan import SIMULATOR
from zqsig.bench.ablation.results import Row, identity
from zqsig.bench.digest import files_digest
from zqsig.bench.figures import Record
from zqsig.bench.workload import Figure
from zqsig.core.sources import source_root

CARRIED = Path(__file__).with_name("estimates.json")
FORMAT = 1  # of ablation.json

KEY_FIELDS = ("scheme", "accel", "variant", "overlay", "hash", "message_bytes", "op", "metric")
_TIMED_FOLDERS = (
    *("ps-firmware/crypto", "ps-firmware/include", "drivers/accel", "drivers/sim"),
    *("overlay/rtl", "overlay/generated"),
)


class Comparison(NamedTuple):
    row: Row
    metric: str
    estimate: Figure | None

    @property
    def found(self) -> Figure:
        return self.row.figures[self.metric]

    @property
    def ratio(self) -> float | None:
        estimate = self.estimate
        return self.found.value / estimate.value if estimate and estimate.value else None


class Estimates:
    def __init__(self, path: Path = CARRIED) -> None:
        self.path = path
        self.name = "the package's record" if path == CARRIED else path.name
        try:
            report = json.loads(path.read_bytes())
            if report["format"] != FORMAT or report["on"] != SIMULATOR:
                raise ValueError
            self.is_current: bool = report["sources"] == sources_digest()
            self._figures = {
                _key(record): _figure(record)
                for record in report["records"]
                if record.get("butterflies") is None and record.get("on", SIMULATOR) == SIMULATOR
            }
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
            raise ValueError(f"{path} is not the ablation.json of a run on {SIMULATOR}") from None

    def beside(self, rows: Sequence[Row]) -> Iterator[Comparison]:
        for row in rows:
            for metric, (value, _) in row.figures.items():
                if is_compared(metric):
                    wanted = identity(row.trial) | {"op": row.operation, "metric": metric}
                    estimate = self._figures.get(_key(wanted))
                    if value or (estimate and estimate.value):
                        yield Comparison(row, metric, estimate)


def is_compared(metric: str) -> bool:
    """Whether a board and the simulator both give it."""
    return metric == "us" or metric.endswith("_busy_cycles")


def sources_digest() -> str:
    """Of all that decides the simulator's figures."""
    return files_digest(source_root(), *_TIMED_FOLDERS)[:24]


def _key(record: Record) -> tuple[object, ...]:
    return tuple(record[field] for field in KEY_FIELDS)


def _figure(record: Record) -> Figure:
    value, basis = float(record["value"]), record["basis"]
    if not math.isfinite(value) or basis not in ("estimated", "simulated", "synthesised"):
        raise ValueError
    return Figure(value, basis)
