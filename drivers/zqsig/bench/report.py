"""One whole benchmark: the runs, their records and the chart."""

import importlib.util
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from zqsig.bench.figures import Bench, Record, Series, measure
from zqsig.bench.host import HostBench
from zqsig.bench.profile import profile_records
from zqsig.bench.pynq import PynqBench
from zqsig.bench.stm32 import Stm32Bench
from zqsig.bench.workload import Workload
from zqsig.bench.zynq import ZynqBench
from zqsig.cli import outputs
from zqsig.cli.console import progress
from zqsig.settings import Settings

_BENCHES: dict[str, Callable[[Settings, Workload], Bench]] = {
    "host": HostBench,
    "sim-zynq": ZynqBench,
    "pynq": PynqBench,
    "sim-pynq": PynqBench,
    "sim-m4": Stm32Bench,
    "sim-m3": Stm32Bench,
}


def describe(settings: Settings, workload: Workload) -> str:
    parts = [f"{workload.scheme.name} on {settings.on}"]
    if settings.overlay:
        parts.append(f"accel {settings.accel}")
    if settings.offload:
        parts.append(f"{settings.overlay} overlay")
    if settings.variant:
        parts.append(settings.variant)
    if workload.framing.hash:
        parts.append(f"hash {workload.framing.hash.name}")
    if workload.has_message:
        parts.append(f"{workload.message_bytes}-byte messages")
    return ", ".join(parts)


def open_bench(settings: Settings, workload: Workload) -> Bench:
    return _BENCHES[settings.on](settings, workload)


def speed_records(
    settings: Settings, workload: Workload, runs: int, timeline: Path | None, profile: bool = False
) -> list[Record]:
    if profile and _BENCHES[settings.on] not in (ZynqBench, Stm32Bench):
        raise ValueError(f"--profile does not apply: {settings.on} runs no simulated CPU")
    if timeline is not None:
        _check_timeline(settings, timeline)
    shared = {
        "scheme": workload.scheme.name,
        "on": settings.on,
        "accel": settings.accel,
        "variant": settings.variant,
        "overlay": settings.overlay,
        "hash": workload.framing.hash.name if workload.framing.hash else None,
        "message_bytes": workload.message_bytes if workload.has_message else None,
    }
    bench = open_bench(settings, workload)
    with closing(bench):
        measured = _measure(bench, workload, runs)
        if timeline is not None and isinstance(bench, ZynqBench):
            title = describe(settings, workload)
            outputs.write(timeline, _chart(bench, title, measured))
        return [
            {"op": operation, **record, **shared}
            for operation, series in measured.items()
            for record in [
                *bench.records(operation, series),
                *_own_records(series),
                *(profile_records(series) if profile else []),
            ]
        ]


def _measure(bench: Bench, workload: Workload, runs: int) -> dict[str, Series]:
    with progress("measuring", runs) as advance:
        return measure(bench, workload, runs, advance)


def _own_records(series: Series) -> list[Record]:
    return [series.record(metric, basis) for metric, basis in series.own_figures.items()]


def _check_timeline(settings: Settings, path: Path) -> None:
    if not settings.offload:
        raise ValueError("--timeline does not apply: it charts the logic, which is not in use")
    if settings.on != "sim-zynq":
        raise ValueError(f"--timeline does not apply: {settings.on} keeps no trace; use sim-zynq")
    if path.suffix.lower() != ".svg":
        raise ValueError(f"{path}: the timeline is an SVG picture, so its name must end in .svg")
    if importlib.util.find_spec("matplotlib") is None:
        raise ValueError("--timeline needs Matplotlib: install zqsig with its extra, [sim]")
    outputs.check_output(path)


def _chart(bench: ZynqBench, title: str, measured: dict[str, Series]) -> bytes:
    """Repeat, with a trace, the first run whose attempts are nearest to the mean."""
    from zqsig.bench.timeline import draw  # slow to import

    signing = measured.get("sign") or next(iter(measured.values()))
    attempts = signing.attempts or [1]
    run = min(range(len(attempts)), key=lambda i: abs(attempts[i] - signing.mean_attempts))
    _, calls = bench.observe(run, trace=True)
    labels = {"sign": f"sign, accepted at attempt {attempts[run]}"}
    return draw(f"{title}: run {run}", {labels.get(name, name): calls[name] for name in calls})
