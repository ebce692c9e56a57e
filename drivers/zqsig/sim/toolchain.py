"""Finds and runs the compilers, and builds programs through the cache."""

import contextlib
import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from zqsig.errors import DeviceError
from zqsig.sim.cache import Ingredient, cache_root, cached, fingerprint, forget_unused

_DEBIAN_PACKAGES = {
    "ar": "binutils",
    "arm-none-eabi-gcc": "gcc-arm-none-eabi libnewlib-arm-none-eabi",
    "arm-none-eabi-objcopy": "binutils-arm-none-eabi",
    "arm-none-eabi-size": "binutils-arm-none-eabi",
    "bootgen": "xilinx-bootgen",
    "g++": "g++",
    "gcc": "gcc",
    "verilator": "verilator",
}
_HEADER_SUFFIXES = (".h", ".hpp", ".inc")


def require(*tools: str) -> None:
    """Name every tool that is missing, before any long work begins."""
    missing = [tool for tool in tools if shutil.which(tool) is None]
    if missing:
        packages = " ".join(_DEBIAN_PACKAGES.get(tool, tool) for tool in missing)
        raise DeviceError(
            f"the simulator needs {', '.join(missing)}; on Debian or Ubuntu: apt install {packages}"
        )


def run(tool: str, *arguments: str | Path, cwd: Path | None = None) -> bytes:
    """The tool's output. On failure its first error is raised, and the rest go to a log."""
    require(tool)
    command = [tool, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, cwd=cwd, stdin=subprocess.DEVNULL)
    if result.returncode == 0:
        return result.stdout
    report = (result.stderr or result.stdout).decode(errors="replace")
    log = cache_root() / f"failure-{fingerprint(command)}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text(f"{' '.join(command)}\n{report}")
    lines = report.splitlines() or [f"exit status {result.returncode}"]
    telling = (line for line in lines if "error" in line.lower() or "undefined" in line)
    raise DeviceError(f"{tool} failed: {next(telling, lines[0]).strip()} (all of it: {log})")


@functools.cache
def version(tool: str) -> bytes:
    return run(tool, "--version")


def jobs() -> int:
    chosen = os.environ.get("ZQSIG_JOBS", "")
    return max(1, int(chosen)) if chosen.isdecimal() else os.cpu_count() or 1


def announce(work: str) -> None:
    if sys.stderr.isatty():
        print(f"zqsig: building {work} (once; kept in {cache_root()})", file=sys.stderr)


@dataclass(frozen=True)
class Compilation:
    """Sources that share a compiler and its flags."""

    compiler: str
    flags: Sequence[str]
    includes: Sequence[Path]
    sources: Sequence[Path]

    def surroundings(self) -> str:
        """A hash of all that an object depends on, but for its own source."""
        folders = dict.fromkeys([*self.includes, *(source.parent for source in self.sources)])
        headers = [
            path
            for folder in folders
            for path in sorted(folder.rglob("*") if folder in self.includes else folder.iterdir())
            if path.suffix in _HEADER_SUFFIXES
        ]
        forced = (flag.removeprefix("-include") for flag in self.flags)
        headers += [Path(name) for name in forced if name[:1] != "-" and Path(name).is_file()]
        return fingerprint([version(self.compiler), *self.flags, *dict.fromkeys(headers)])

    def compile(self, source: Path) -> Path:
        """Keyed by the preprocessed text, so a changed header or macro costs only its users."""
        arguments = [*self.flags, *(f"-I{folder}" for folder in self.includes), str(source)]
        text = run(self.compiler, "-E", "-P", *arguments)

        def make(folder: Path) -> None:
            run(self.compiler, "-c", *arguments, "-o", folder / f"{source.stem}.o")

        flags = [flag for flag in self.flags if not flag.startswith(("-D", "-include"))]
        ingredients: list[Ingredient] = [version(self.compiler), *flags, source, text]
        return cached("object", ingredients, make) / f"{source.stem}.o"


def compile_all(compilations: Iterable[Compilation]) -> list[Path]:
    """While no header or flag has changed, an index finds objects without the preprocessor."""

    def find(group: Compilation, index: Path, source: Path) -> Path:
        entry = index / fingerprint([source.parent.name, source])
        with contextlib.suppress(OSError):  # never made, or forgotten since
            known = Path(os.path.normpath(index / entry.readlink()))
            os.utime(known.parent)
            return known
        made = group.compile(source)
        with contextlib.suppress(OSError):  # another builder may have been quicker
            entry.symlink_to(os.path.relpath(made, index))
        return made

    work = []
    for group in compilations:
        index = cached("index", [group.surroundings()], lambda _: None)
        work += [(group, index, source) for source in group.sources]
    with ThreadPoolExecutor(jobs()) as pool:
        return list(pool.map(lambda item: find(*item), work))


def link(
    name: str, linker: str, compilations: Sequence[Compilation], options: Sequence[str | Path]
) -> Path:
    """Build a program. An option that is a Path counts by its content."""

    def make(folder: Path) -> None:
        announce(name)
        run(linker, *compile_all(compilations), *options, "-o", folder / name)
        forget_unused()

    ingredients: list[Ingredient] = []
    for group in compilations:
        ingredients += [group.surroundings(), *group.sources]
    return cached("program", [name, version(linker), *ingredients, *options], make) / name
