"""Builds the overlay model, and native programs that run the library and driver against it."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from zqsig._sources import source_root
from zqsig.errors import DeviceError
from zqsig.sim import toolchain
from zqsig.sim.cache import Ingredient, cached
from zqsig.sim.toolchain import Compilation

TOP = "zqsig_overlay"
CXX_FLAGS = ("-std=c++20", "-O2", "-Wall", "-Wextra")

_VERILATOR_FLAGS = (
    *("--cc", "--top-module", TOP, "-O3", "--no-timing", "-Wno-fatal", "-Wno-lint", "-Wno-style"),
    *("--x-assign", "fast", "--x-initial", "unique"),
    # The compiler's time grows faster than a function's length.
    *("--output-split", "20000", "--output-split-cfuncs", "1000"),
)
_MODEL_FLAGS = (
    "-std=c++20",
    "-w",
    "-fno-stack-protector",
    "-fcf-protection=none",
    "-fPIC",
    "-fvisibility=hidden",
)
_EVERY_CYCLE_FLAGS = ("-O1",)
_RUNTIME = ("verilated.cpp", "verilated_threads.cpp")


def simulator_root() -> Path:
    return source_root() / "drivers" / "sim"


def library_sources() -> list[Path]:
    """The library and the driver."""
    root = source_root()
    return [*sorted(root.glob("ps-firmware/crypto/*/*.c")), *sorted(root.glob("drivers/accel/*.c"))]


def library_includes() -> list[Path]:
    folders = ("ps-firmware/include", "ps-firmware/crypto", "overlay/generated", "drivers/accel")
    return [source_root() / folder for folder in folders]


def verilog_sources(overlay: str, verilog: Path | None = None) -> list[Path]:
    """An overlay's files, packages first. `verilog` is a folder laid out like overlay/."""
    root = (verilog or source_root() / "overlay").absolute()
    if not (root / "generated" / overlay).is_dir():
        raise DeviceError(f"{root} has no Verilog for the {overlay} overlay")
    patterns = (
        "generated/*.sv",
        f"generated/{overlay}/*.sv",
        f"generated/{overlay}/*.v",
        "rtl/*.sv",
    )
    files = [path for pattern in patterns for path in sorted(root.glob(pattern))]
    return sorted(files, key=lambda path: not path.name.endswith("_pkg.sv"))


def build_rtl(overlay: str, verilog: Path | None = None) -> Path:
    """The Verilated overlay, as an archive. This is the slow step, and no C file affects it."""
    toolchain.require("verilator", "g++", "ar")
    sources = verilog_sources(overlay, verilog)
    adapter = simulator_root() / "logic" / "rtl.cpp"

    def make(folder: Path) -> None:
        toolchain.announce(f"the model of the {overlay} overlay")
        generated = folder / "verilated"
        toolchain.run("verilator", *_VERILATOR_FLAGS, "--Mdir", generated, *sources)
        toolchain.run("ar", "rcs", folder / "rtl.a", *_compile_verilated(generated, adapter))
        for path in generated.iterdir():
            path.unlink()

    ingredients: list[Ingredient] = [toolchain.version("verilator"), toolchain.version("g++")]
    ingredients += [*_VERILATOR_FLAGS, *_MODEL_FLAGS, *_EVERY_CYCLE_FLAGS]
    ingredients += [*sources, adapter, adapter.with_suffix(".hpp")]
    return cached("rtl", ingredients, make) / "rtl.a"


def bus_models() -> Compilation:
    """What stands between the Verilated overlay and overlay_model.h."""
    logic = simulator_root() / "logic"
    sources = [logic / "overlay_model.cpp", logic / "memory_port.cpp"]
    return Compilation("g++", CXX_FLAGS, [simulator_root()], sources)


def build_native(
    sources: Sequence[Path],
    overlay: str = "fast",
    *,
    verilog: Path | None = None,
    includes: Sequence[Path] = (),
    flags: Sequence[str] = (),
    library: bool = True,
) -> Path:
    """Link C and C++ sources with host/host_board.h, the model, the driver and the library.

    `flags`, such as sanitizers, reach `sources`, the driver, the library and the linker.
    """
    folders = [*includes, *library_includes(), simulator_root()]
    in_c = [path.absolute() for path in sources if path.suffix == ".c"]
    in_cxx = [path.absolute() for path in sources if path.suffix != ".c"]
    board = [simulator_root() / "host" / "host_board.cpp"]
    compilations = [
        Compilation("gcc", ["-std=c11", "-O2", "-g", *flags], folders, in_c),
        Compilation("g++", [*CXX_FLAGS, "-g", *flags], folders, in_cxx),
        Compilation("g++", CXX_FLAGS, folders, board),
        bus_models(),
    ]
    if library:
        c_flags = ["-std=c11", "-O2", "-g", *flags]
        compilations.append(Compilation("gcc", c_flags, library_includes(), library_sources()))
    options = [str(build_rtl(overlay, verilog)), "-pthread", "-latomic", *flags]
    return toolchain.link(sources[0].stem, "g++", compilations, options)


def _compile_verilated(generated: Path, adapter: Path) -> list[Path]:
    """Compile in a few large batches, because each pays again for Verilator's headers."""
    runtime = Path(os.fsdecode(toolchain.run("verilator", "--getenv", "VERILATOR_ROOT").strip()))
    includes = [runtime / "include", runtime / "include" / "vltstd"]
    files = sorted(generated.glob("*.cpp"), key=lambda path: -path.stat().st_size)
    once = [path for path in files if path.stem.endswith(("__Slow", "__Syms"))]
    every_cycle = [adapter, *(path for path in files if path not in once)]
    count = min(toolchain.jobs(), len(every_cycle))
    batches = [(_EVERY_CYCLE_FLAGS, every_cycle[i::count]) for i in range(count)]
    batches.append((("-O0",), once))

    def compile_batch(number: int) -> Path:
        optimisation, members = batches[number]
        batch = generated / f"batch{number}.cc"
        batch.write_text("".join(f'#include "{path}"\n' for path in members))
        search = [f"-I{folder}" for folder in (generated, simulator_root(), *includes)]
        target = batch.with_suffix(".o")
        toolchain.run("g++", *_MODEL_FLAGS, *optimisation, *search, "-c", batch, "-o", target)
        return target

    support = Compilation("g++", [*_MODEL_FLAGS, "-O1"], includes, [])
    with ThreadPoolExecutor(toolchain.jobs()) as pool:
        objects = pool.map(compile_batch, range(len(batches)))
        shared = pool.map(support.compile, [runtime / "include" / name for name in _RUNTIME])
        return [*objects, *shared]
