"""Builds the C cases of this folder against an overlay's Verilated model."""

import os
import re
import subprocess
from pathlib import Path

from zqsig.sim.model import build_native

HERE = Path(__file__).parent
HARNESS = HERE.parent / "library"
NATIVE = HERE.parents[1] / "drivers" / "zqsig" / "native"
COMPARISON = "random_keys_and_messages_give_the_same_bytes"
NAMES = [
    name
    for path in sorted(HERE.glob("*_cases.c"))
    for name in re.findall(r"TEST\((\w+)\)", path.read_text())
]


def build(overlay, verilog=None):
    sources = [*sorted(HERE.glob("*.c")), NATIVE / "ip.c", NATIVE / "list.c"]
    sources += [HARNESS / f"{stem}.c" for stem in ("harness", "forgeries", "host_main")]
    return build_native(sources, overlay, verilog=verilog, includes=[HERE, HARNESS])


def run(program, case, **environment):
    return subprocess.run(
        [program, case], capture_output=True, text=True, timeout=900, env=os.environ | environment
    )
