"""One whole ablation, and the files that it leaves."""

import csv
import importlib.util
import io
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from zqsig.ablation import published
from zqsig.ablation.estimates import FORMAT, Comparison, Estimates, sources_digest
from zqsig.ablation.measure import Outcome, measure_all
from zqsig.ablation.plan import SIMULATOR, Group, Trial
from zqsig.ablation.results import Row, identity, records, run_metrics, summarise
from zqsig.bench.figures import Record
from zqsig.cli import outputs
from zqsig.sim import facts

OPERATIONS = ("keygen", "sign", "verify")
PAGE = "report.html"

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Report:
    on: str
    rows: list[Row]
    unfit: list[Trial]  # for want of memory
    estimates: Estimates | None

    @classmethod
    def of(cls, outcomes: Sequence[Outcome], estimates: Estimates | None = None) -> "Report":
        unfit = [outcome.trial for outcome in outcomes if not outcome.series]
        return cls(outcomes[0].trial.settings.on, summarise(outcomes), unfit, estimates)

    @property
    def schemes(self) -> list[str]:
        return list(dict.fromkeys(row.trial.scheme for row in self.rows))

    def rows_of(self, scheme: str, *, swept: bool = False) -> list[Row]:
        return [
            row
            for row in self.rows
            if row.trial.scheme == scheme and (row.trial.group is Group.SWEEP) == swept
        ]

    def comparisons(self, scheme: str) -> list[Comparison]:
        return list(self.estimates.beside(self.rows_of(scheme))) if self.estimates else []

    def records(self) -> list[Record]:
        return list(records(self.rows))


def run(trials: Sequence[Trial], folder: Path, estimates: Estimates | None = None) -> Report:
    prepare(folder, *([estimates.path] if estimates else []))
    report = Report.of(measure_all(trials), estimates)
    write(report, folder)
    return report


def prepare(folder: Path, *inputs: Path) -> None:
    """Refuse, before any long work, if the files could not be made."""
    for module, package in (("matplotlib", "Matplotlib"), ("jinja2", "Jinja2")):
        if importlib.util.find_spec(module) is None:
            raise ValueError(f"--ablation needs {package}: install zqsig with its extra, [sim]")
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK | os.X_OK):
        raise ValueError(f"{folder} cannot be written to")
    for name in ("runs.csv", "ablation.json", PAGE):
        outputs.check_output(folder / name, *inputs)


def write(report: Report, folder: Path) -> None:
    from zqsig.ablation import page, plots  # slow to import

    def save(name: str, data: bytes) -> None:
        outputs.check_output(folder / name)
        outputs.write(folder / name, data)

    # The figures took minutes to get, so they are safe before anything is drawn.
    save("runs.csv", runs_csv(report.rows).encode())
    save("ablation.json", (json.dumps(as_json(report), indent=1) + "\n").encode())
    pictures = {}
    for name, formats in plots.draw_all(report):
        pictures[name] = formats["svg"]
        for suffix, data in formats.items():
            save(f"{name}.{suffix}", data)
    save(PAGE, page.render(report, pictures).encode(errors="replace"))


def runs_csv(rows: Sequence[Row]) -> str:
    """A line for each operation of each run."""
    lines: list[Record] = []
    for row in rows:
        series, bases = row.series, run_metrics(row.trial, row.series)
        for run, costs in enumerate(series.costs):
            attempts = None if series.attempts is None else series.attempts[run]
            line = {"op": row.operation, "run": run, "attempts": attempts}
            line["us_basis"] = bases.get("us")
            figures = {metric: round(costs[metric], 3) for metric in bases}
            lines.append(identity(row.trial) | line | figures)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for line in lines for name in line)))
    writer.writeheader()
    writer.writerows({name: _as_text(value) for name, value in line.items()} for line in lines)
    return text.getvalue()


def as_json(report: Report) -> Record:
    assumed = facts.assumptions() if report.on == SIMULATOR else {}
    return {
        "format": FORMAT,
        "zqsig": version("zqsig"),
        "on": report.on,
        "sources": sources_digest(),
        "assumptions": {name: item.value for name, item in assumed.items()},
        "records": report.records(),
        "does_not_fit": [identity(trial) for trial in report.unfit],
        "beside_estimates": [
            identity(each.row.trial)
            | {"op": each.row.operation, "metric": each.metric, **each.found._asdict()}
            | {"estimate": each.estimate and each.estimate._asdict()}
            for scheme in report.schemes
            for each in report.comparisons(scheme)
        ],
        "published": [
            {"scheme": scheme, "design": design.name, "platform": design.platform}
            | {"cycles": {operation: design.cycles(operation) for operation in OPERATIONS}}
            | {"us": {operation: design.us(operation) for operation in OPERATIONS}}
            | {"mhz": design.mhz, "lut": design.lut, "basis": "published"}
            | {"source": design.source, "remark": design.remark}
            for scheme in report.schemes
            for design in published.designs_of(scheme)
        ],
    }


def _as_text(value: object) -> object:
    """A spreadsheet must not take text for a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
