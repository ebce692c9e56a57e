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
REGISTER = re.compile(r"(\breg (?:\[\S+\] )?(\w+)(?: \[\S+\])?);")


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


def compile_unit(source, language, flags, folder, optimise):
    """Against Xilinx's headers. Locals begin as a pattern, so that reading an unset one shows."""
    options = [*language, optimise, "-ftrivial-auto-var-init=pattern"]
    options += ["-Wall", "-Wextra", "-Werror", "-Wno-unknown-pragmas", "-Wno-uninitialized"]
    options += ["-Wno-maybe-uninitialized"]
    options += ["-include", precompiled_headers(options), "-isystem", xilinx.headers(), *flags]
    toolchain.run("g++", *options, "-c", source, cwd=folder)
    return f"{source.stem}.o"


def build_testbench(kernel, testbench, flags, folder, optimise="-O0"):
    """The kernel is held to the C++14 that Vitis HLS takes."""
    objects = [
        compile_unit(kernel, ["-std=c++14", "-pedantic-errors"], flags, folder, optimise),
        compile_unit(testbench, ["-std=c++17"], flags, folder, optimise),
    ]
    toolchain.run("g++", *objects, "-o", "testbench", cwd=folder)
    return folder / "testbench"


def build_whole(source, flags, folder):
    """A kernel and its testbench in one file of C++17."""
    unit = compile_unit(source, ["-std=c++17"], flags, folder, "-O0")
    toolchain.run("g++", unit, "-o", "testbench", cwd=folder)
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


def streams(verilog):
    """(name, "input" or "output", bits, stage) of each."""
    return re.findall(r"// (\w+): (input|output), (\d+) bits, stage (\d+)", verilog)


def registers(verilog):
    """The names of all that stores a bit, RAMs included and ROMs not."""
    return [match[2] for match in REGISTER.finditer(verilog) if not match[2].endswith("_rom")]


def ports_header(verilog, folder):
    top = re.search(r"^module (\w+)", verilog, re.MULTILINE)[1]
    ports = [
        f"PORT({name}, {int(way == 'input')}, {bits}, "
        + (f"&model_.{name}_delay)" if int(stage) else "nullptr)")
        for name, way, bits, stage in streams(verilog)
    ]
    # Verilator has its own use for two underscores.
    stored = [f"STORED({top}__DOT__{name.replace('__', '___05F')})" for name in registers(verilog)]
    lines = [f'#include "{file.name}"' for file in sorted(folder.glob("Vkernel*.cpp"))]
    lines += [f"#define PORTS {' '.join(ports)}", f"#define STORAGE {' '.join(stored)}"]
    return "".join(f"{line}\n" for line in lines)


def build_replay(verilog, folder):
    (folder / "kernel.v").write_text(REGISTER.sub(r"\1 /* verilator public_flat_rd */;", verilog))
    verilate = ["verilator", "--cc", "-Wall", "--x-initial", "unique", "--prefix", "Vkernel"]
    run([*verilate, "--Mdir", ".", "kernel.v"], cwd=folder)
    (folder / "ports.h").write_text(ports_header(verilog, folder))
    include = verilator_include()
    options = ["-I.", "-isystem", include, "-isystem", include / "vltstd"]
    run([*CXX, *options, "-c", HERE / "replay.cpp"], cwd=folder)
    run(["g++", "replay.o", *verilator_runtime(), "-pthread", "-o", "replay"], cwd=folder)
    return folder / "replay"


def check_replay(verilog, trace, wipe_cycles=40, drain_cycles=0):
    """The Verilog gives the trace's outputs, with and without stalls, at one call a cycle.

    A wipe leaves nothing of what went before, where a reset of the same length leaves its data.
    """
    replay = build_replay(verilog, trace.parent)
    cycles, after_reset, after_wipe = run(
        [replay, trace, str(wipe_cycles), str(drain_cycles)]
    ).splitlines()
    calls = int(re.search(r"^calls (\d+)$", trace.read_text(), re.MULTILINE)[1])
    assert 0 < int(cycles) < calls + stages(verilog)
    assert not after_wipe, f"the wipe leaves {after_wipe}"
    assert bool(after_reset) == any(re.match(r"[sm]\d", name) for name in registers(verilog))
