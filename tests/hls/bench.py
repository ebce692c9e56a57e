"""Build and run a kernel's C++ testbench, and replay its trace into Verilog."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from scripts.hlsflow import xilinx
from scripts.hlsflow.flow import ROOT
from zqsig import toolchain
from zqsig.toolchain.cache import cached

HERE = Path(__file__).parent
CXX = [*(["ccache"] if shutil.which("ccache") else []), "g++", "-std=c++17"]


def run(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def precompiled_headers(options):
    def make(folder):
        (folder / "xilinx.hpp").write_text("#include <ap_int.h>\n#include <hls_stream.h>\n")
        toolchain.run("g++", *options, "-isystem", xilinx.headers(), "xilinx.hpp", cwd=folder)

    ingredients = [toolchain.version("g++"), *options, *sorted(xilinx.headers().rglob("*.h"))]
    return cached("headers", ingredients, make) / "xilinx.hpp"


def build_testbench(sources, flags, folder, optimise="-O0"):
    """Against Xilinx's headers. Locals begin as a pattern, so that reading an unset one shows."""
    options = ["-std=c++17", optimise, "-ftrivial-auto-var-init=pattern"]
    options += ["-Wall", "-Wextra", "-Werror", "-Wno-unknown-pragmas", "-Wno-uninitialized"]
    options += ["-Wno-maybe-uninitialized"]
    options += ["-include", precompiled_headers(options), "-isystem", xilinx.headers(), *flags]
    unit = folder / "testbench.cpp"  # one unit, as the headers take most of the time
    unit.write_text("".join(f'#include "{source}"\n' for source in sources))
    toolchain.run("g++", *options, unit.name, "-o", "testbench", cwd=folder)
    return folder / "testbench"


def simulate(testbench, *arguments):
    """Run a testbench, and give the path of its trace."""
    trace = testbench.with_name("trace.txt")
    output = run([testbench, *arguments], env={**os.environ, "ZQ_TRACE": str(trace)})
    assert re.fullmatch(r"[1-9]\d* cases ran\n", output), output  # and no stream was read empty
    return trace


@cache
def verilator_include():
    return Path(run(["verilator", "--getenv", "VERILATOR_ROOT"]).strip()) / "include"


@cache
def verilator_runtime():
    """The objects that all models share."""
    folder = ROOT / "build" / "hls-tests" / run(["verilator", "--version"]).split()[1]
    folder.mkdir(parents=True, exist_ok=True)
    objects = [folder / "verilated.o", folder / "verilated_threads.o"]
    for target in objects:
        if not target.exists():
            partial = target.with_suffix(f".{os.getpid()}")
            run([*CXX, "-O1", "-c", verilator_include() / f"{target.stem}.cpp", "-o", partial])
            partial.replace(target)
    return objects


def stages(verilog):
    return int(re.search(r"Pipeline stages: (\d+)", verilog)[1])


def build_replay(verilog, folder):
    (folder / "kernel.v").write_text(verilog)
    verilate = ["verilator", "--cc", "-Wall", "--x-initial", "unique", "--prefix", "Vkernel"]
    run([*verilate, "--Mdir", ".", "kernel.v"], cwd=folder)
    streams = re.findall(r"// (\w+): (input|output), (\d+) bits", verilog)
    ports = " ".join(f"PORT({name}, {int(way == 'input')}, {bits})" for name, way, bits in streams)
    includes = "".join(f'#include "{file.name}"\n' for file in sorted(folder.glob("Vkernel*.cpp")))
    (folder / "ports.h").write_text(f"{includes}#define PORTS {ports}\n")
    include = verilator_include()
    options = ["-I.", "-isystem", include, "-isystem", include / "vltstd"]
    run([*CXX, *options, "-c", HERE / "replay.cpp"], cwd=folder)
    run(["g++", "replay.o", *verilator_runtime(), "-pthread", "-o", "replay"], cwd=folder)
    return folder / "replay"


def check_replay(verilog, trace):
    """The Verilog gives the trace's outputs, with and without stalls, at one call a cycle."""
    cycles = int(run([build_replay(verilog, trace.parent), trace]))
    calls = int(re.search(r"^calls (\d+)$", trace.read_text(), re.MULTILINE)[1])
    assert 0 < cycles < calls + stages(verilog)
