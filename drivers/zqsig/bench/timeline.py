"""A chart of what the CPU and each unit do during an operation."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from zqsig.sim.zynq import Call
from zqsig.toolchain import facts

Bars = dict[tuple[str, str], list[tuple[float, float]]]  # (row, state): [(start, length)]

_CPU = "CPU"
_STYLES = {
    "running": ("CPU computes", "#009E73"),
    "cache": ("cache maintenance", "#CC79A7"),
    "register": ("register access", "#222222"),
    "busy": ("unit works", "#0072B2"),
    "stall": ("unit stalls on the scoreboard", "#F6DDA9"),
}


def bars(calls: Sequence[Call], units: Mapping[str, int], mhz: int) -> tuple[Bars, float]:
    """The calls laid end to end, in logic cycles, and their whole length."""
    result: Bars = defaultdict(list)
    offset = 0.0
    for call in calls:
        length = call.us * mhz
        rows = {_CPU: [(cycle, state) for cycle, state in call.cpu_trace]}
        for unit, bit in units.items():
            rows[unit] = [
                (cycle, "stall" if stall >> bit & 1 else "busy" if busy >> bit & 1 else "idle")
                for cycle, busy, stall in call.unit_trace
            ]
        for row, steps in rows.items():
            changes = [step for i, step in enumerate(steps) if i == 0 or step[1] != steps[i - 1][1]]
            for (start, state), (end, _) in zip(
                changes, [*changes[1:], (length, "")], strict=False
            ):
                if state in _STYLES and end > start:
                    result[row, state].append((offset + start, end - start))
        offset += length
    return dict(result), offset


def draw(title: str, panels: Mapping[str, Sequence[Call]]) -> bytes:
    """An SVG picture with one panel for each operation."""
    units = facts.units()
    figure = Figure(figsize=(13, 0.9 + 2.9 * len(panels)), layout="constrained")
    figure.suptitle(title, x=0.01, horizontalalignment="left", fontweight="bold")
    for number, (name, calls) in enumerate(panels.items(), start=1):
        _panel(figure.add_subplot(len(panels), 1, number), name, calls, units)
    keys = [Patch(color=colour, label=label) for label, colour in _STYLES.values()]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    picture = io.BytesIO()
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "zqsig"}):
        figure.savefig(picture, format="svg", metadata={"Date": None})
    return picture.getvalue()


def _panel(axes: Axes, name: str, calls: Sequence[Call], units: Mapping[str, int]) -> None:
    mhz = facts.assumptions()["logic_mhz"].value
    spans, length = bars(calls, units, mhz)
    rows = [_CPU, *units]
    for (row, state), found in spans.items():
        # One path for a whole row keeps the file small, and the joins seamless.
        edges = [edge for start, width in found for edge in (start, start + width)]
        top = rows.index(row) - 0.4
        heights = [top + 0.8 * (1 - i % 2) for i in range(len(edges) - 1)]
        axes.stairs(heights, edges, baseline=top, fill=True, linewidth=0, color=_STYLES[state][1])

    def share(row: str) -> str:
        states = ("running", "cache", "register") if row == _CPU else ("busy",)
        worked = sum(width for state in states for _, width in spans.get((row, state), []))
        return f"{worked / length:.0%}"

    cycles = sum(call.pl_cycles for call in calls)
    heading = f"{name}: {cycles:,} logic cycles (simulated), {length / mhz:,.1f} µs (estimated)"
    axes.set_title(heading, loc="left", fontsize="medium")
    axes.set_xlim(0, length)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_xlabel("logic cycles since the library call began", fontsize="small")
    axes.set_yticks(range(len(rows)), rows)
    axes.secondary_yaxis("right").set_ticks(range(len(rows)), [share(row) for row in rows])
    axes.grid(axis="x", color="#DDDDDD")
    axes.set_axisbelow(True)
