"""Compare the three Gaussian kernels: samples a cycle, area and table size."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.hlsflow import xilinx
from scripts.hlsflow.flow import kernels, overlays, verilog_file
from scripts.synth import mapping
from scripts.synth.tools import SynthesisError, Workshop

from . import hls_tables

HOMES = {"gauss": "fast", "guided_cdt": "extra", "bernoulli": "extra"}


def samples_a_cycle(name: str) -> float:
    """From the testbench, in which a call is a cycle; the tests hold the Verilog to that."""
    source = kernels()[name]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / name
        options = ["-std=c++17", "-w", "-isystem", str(xilinx.headers()), *overlays()[HOMES[name]]]
        files = ["-include", str(source), str(source.with_name(f"{name}_tb.cpp"))]
        subprocess.run(["g++", *options, *files, "-o", program], check=True)
        samples, _, _, cycles, _ = subprocess.check_output([program, "--rate"], text=True).split()
    return int(samples) / int(cycles)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.bliss.kernels", description=__doc__)
    parser.add_argument("--yosys", default=os.environ.get("YOSYS"), help="default: the pinned one")
    parser.add_argument("--json", action="store_true", help="print records, as `zqsig bench` does")
    options = parser.parse_args()
    rows = {}
    try:
        workshop = Workshop(options.yosys)
        for name, home in HOMES.items():
            file = verilog_file(kernels()[name], overlays()[home])
            files = {file.name: file.read_text()}
            rows[name] = {
                "samples_a_cycle": round(samples_a_cycle(name), 3),
                "table_bytes": hls_tables.table_bytes()[name],
                **mapping.smallest(workshop, files, f"zq_{name}").figures,
            }
    except SynthesisError as error:
        print(f"synth: {error}", file=sys.stderr)
        return 1
    if options.json:
        figures = ((name, *figure) for name, row in rows.items() for figure in row.items())
        print(json.dumps([{"op": op, "metric": m, "value": value} for op, m, value in figures]))
        return 0
    print("Rates are simulated, on random input that never runs out. The rest is synthesised.")
    for name, row in rows.items():
        print(f"{name:12}" + "  ".join(f"{key} {value:<5g}" for key, value in row.items()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
