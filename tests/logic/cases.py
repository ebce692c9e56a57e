"""Builds the C cases of this folder against an overlay's Verilated model."""

import re
from pathlib import Path

from zqsig.sim.model import build_native

HERE = Path(__file__).parent
HARNESS = HERE.parent / "library"
NAMES = [
    name
    for path in sorted(HERE.glob("*_cases.c"))
    for name in re.findall(r"TEST\((\w+)\)", path.read_text())
]


def build(overlay, verilog=None):
    sources = [*sorted(HERE.glob("*.c")), HARNESS / "harness.c"]
    return build_native(sources, overlay, verilog=verilog, includes=[HERE, HARNESS])
