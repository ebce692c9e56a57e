"""The latest arrival at each register, from the delays that nextpnr writes as SDF.

nextpnr names one path, and only after routing. This finds the others, after placement too.
"""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from typing import NamedTuple

Pin = tuple[str, str]  # a cell, and its port

_LATEST = r"\([\d.-]+:[\d.-]+:([\d.-]+)\)"
_WIRE = re.compile(rf"\(INTERCONNECT (\S+)/(\S+) (\S+)/(\S+) {_LATEST}")
_INSTANCE = re.compile(r"\(INSTANCE (\S+)\)")
_THROUGH = re.compile(rf"\(IOPATH (\S+) (\S+) {_LATEST}")
_SETUP = re.compile(rf"\(SETUPHOLD \(posedge (\S+)\) \(\w+ \S+\) {_LATEST}")
_CLOCK = re.compile(r"W?CL?K[AB0-3]?")


class Path(NamedTuple):
    ns: float
    wire_ns: float
    start: str
    end: str


def paths(sdf: str) -> list[Path]:
    """The longest to each input that has a set-up time, longest first."""
    sdf = sdf.replace("\\", "")
    arcs: defaultdict[Pin, dict[Pin, float]] = defaultdict(dict)
    for driver, output, load, port, ps in _WIRE.findall(sdf):
        if not _CLOCK.fullmatch(port):
            arcs[load, port][driver, output] = float(ps) / 1000
    setups: dict[Pin, float] = {}
    _, *parts = _INSTANCE.split(sdf)
    for cell, body in zip(parts[::2], parts[1::2], strict=True):
        for port, output, ps in _THROUGH.findall(body):
            arcs[cell, output][cell, port] = float(ps) / 1000
        setups |= {(cell, port): float(ps) / 1000 for port, ps in _SETUP.findall(body)}

    latest: dict[Pin, tuple[float, float, str]] = {}  # in all, in wires, and from where
    for pin in TopologicalSorter(arcs).static_order():
        if _CLOCK.fullmatch(pin[1]):
            latest[pin] = 0, 0, pin[0]
        elif arrivals := [
            (at[0] + ns, at[1] + ns * (source[0] != pin[0]), at[2])
            for source, ns in arcs.get(pin, {}).items()
            if (at := latest.get(source))
        ]:
            latest[pin] = max(arrivals)
    ends = ((latest[pin], ns, pin[0]) for pin, ns in setups.items() if pin in latest)
    return sorted((Path(at[0] + ns, at[1], at[2], end) for at, ns, end in ends), reverse=True)
