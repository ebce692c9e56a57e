"""BLISS-I's Gaussian samplers, side by side."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import ArrayLike, NDArray

from zqsig.bench import figures, report
from zqsig.bench.ablation import labels
from zqsig.bench.arguments import as_count, as_list
from zqsig.bench.workloads import workload_of
from zqsig.core.algorithms import SEED_BYTES, choose
from zqsig.core.arguments import as_integer, wrong_type
from zqsig.lab.arrays import numbers
from zqsig.lab.picture import Picture
from zqsig.opening import open_with
from zqsig.schemes.bliss import SETS
from zqsig.settings import LEAKY_SAMPLERS, Settings

SIGMA = 254 / math.sqrt(2 * math.log(2))

_SCHEME = SETS[0]
_BATCH = 1024
_CONSTANT_TIME = "constant-time"
# "ziggurat" is another name for one of the three sizes.
_VARIANTS = {_CONSTANT_TIME: None} | {name: name for name in LEAKY_SAMPLERS if name != "ziggurat"}
_BIN_WIDTH = 32
_EDGES = np.arange(-24, 25) * _BIN_WIDTH - 0.5  # to 3.5 sigma; each tail is one more bin


class Cost(NamedTuple):
    sampler: str
    table_bytes: int
    random_bits: float  # a sample
    cost: float  # of a sample
    unit: str
    basis: str


def sample(sampler: str, count: int) -> NDArray[np.int64]:
    """Samples from this computer's CPU, the same each time. Nothing secret depends on them."""
    if (count := as_integer("count", count)) < 0:
        raise ValueError(f"cannot draw {count} samples")
    settings = Settings.parse("host", variant=choose("sampler", sampler, _VARIANTS))
    texts = (f"zqsig lab {batch}".encode() for batch in range(math.ceil(count / _BATCH)))
    seeds = (hashlib.shake_256(text).digest(SEED_BYTES) for text in texts)
    with open_with(settings) as device:
        data = b"".join(_SCHEME.gauss(device, seed) for seed in seeds)
    return np.frombuffer(data, "<i2")[:count].astype(np.int64)


def sampler_costs(on: str = "host", runs: int = 10) -> list[Cost]:
    """In software, on any device that `zqsig bench` takes."""
    runs = as_count("runs", runs)
    costs = []
    for name, variant in _VARIANTS.items():
        settings = Settings.parse(on, "none", variant)
        workload = workload_of(_SCHEME, settings)
        with closing(report.open_bench(workload)) as bench:
            series = figures.measure(bench, workload, runs)[f"gauss-{_BATCH}"]
            records = {record["metric"]: record for record in bench.records("gauss-1024", series)}
        timing = records.get("us") or records["cpu_cycles"]
        scale, unit = (1000, "ns") if "us" in records else (1, "cycles")
        table, bits = int(series.value("table_bytes")), series.value("random_bits_per_sample")
        costs.append(
            Cost(name, table, bits, timing["value"] * scale / _BATCH, unit, timing["basis"])
        )
    return costs


def binned(samples: ArrayLike) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The counts seen in each bin, and those that theory expects. The two ends hold the tails."""
    values = numbers("the samples", samples).ravel()
    if not values.size:
        raise ValueError("there are no samples")
    support = np.arange(-round(14 * SIGMA), round(14 * SIGMA) + 1)
    weights = np.exp(-(support**2) / (2 * SIGMA**2))
    expected = np.bincount(np.digitize(support, _EDGES), weights / weights.sum() * values.size)
    seen = np.bincount(np.digitize(values, _EDGES), minlength=len(expected))
    return seen.astype(np.int64), expected.astype(np.float64)


def chi_squared(samples: ArrayLike) -> float:
    """For each degree of freedom, so near 1 if the samples follow the theory."""
    seen, expected = binned(samples)
    return float(np.sum((seen - expected) ** 2 / expected) / (len(seen) - 1))


def plot_histograms(samples: Mapping[str, ArrayLike]) -> Picture:
    """Each set of samples against the discrete Gaussian, on a scale that shows the tails."""
    if not isinstance(samples, Mapping):
        raise wrong_type("samples", "a mapping from names to samples", samples)
    if not samples:
        raise ValueError("there are no samples")
    columns = min(len(samples), 3)
    rows = math.ceil(len(samples) / columns)
    figure = Figure(figsize=(9, 0.5 + 2.4 * rows), layout="constrained")
    for number, (name, values) in enumerate(samples.items(), start=1):
        seen, expected = binned(values)
        axes = figure.add_subplot(rows, columns, number, yscale="log")
        axes.stairs(seen[1:-1], _EDGES, fill=True, color="#56B4E9", label="drawn")
        axes.plot(_EDGES[:-1] + _BIN_WIDTH / 2, expected[1:-1], color="black", label="theory")
        heading = f"{name}: χ²/dof = {chi_squared(values):.2f}"
        axes.set_title(heading, fontsize="medium", parse_math=False)
    figure.supylabel(f"samples in a bin of {_BIN_WIDTH}", fontsize="medium")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return Picture.of(figure)


def plot_sampler_costs(costs: Sequence[Cost]) -> Picture:
    costs = as_list("costs", costs, Cost)
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="table (bytes)")
    kinds = (("constant time", True, "#0072B2", "D"), ("leaks the key", False, "#D55E00", "o"))
    for label, is_safe, colour, marker in kinds:
        shown = [each for each in costs if (each.sampler == _CONSTANT_TIME) == is_safe]
        tables, spent = [each.table_bytes for each in shown], [each.cost for each in shown]
        axes.scatter(tables, spent, color=colour, marker=marker, label=label)
    axes.set_ylabel(f"{costs[0].unit} a sample ({costs[0].basis})")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter(NullFormatter())
    axes.margins(0.15)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    points = [(c.table_bytes, c.cost, f"{c.sampler}, {c.random_bits:.0f} bits") for c in costs]
    labels.place(axes, points, size=9)
    return Picture.of(figure)
