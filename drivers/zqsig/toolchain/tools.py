"""Finds and runs the build tools."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path

from zqsig.core.streams import printable
from zqsig.errors import DeviceError
from zqsig.toolchain.cache import cache_root, fingerprint

_DEBIAN_PACKAGES = {
    "ar": "binutils",
    "arm-none-eabi-gcc": "gcc-arm-none-eabi libnewlib-arm-none-eabi",
    "arm-none-eabi-objcopy": "binutils-arm-none-eabi",
    "arm-none-eabi-size": "binutils-arm-none-eabi",
    "bootgen": "xilinx-bootgen",
    "ninja": "ninja-build",
}
# What Ninja prints before a failed step's own output: the step's name, and its command.
_NINJA_PREAMBLE = re.compile(r"\A(?s:.*?)^FAILED: .*\n.*\n", re.MULTILINE)
_TELLING = re.compile(
    r"^CMake Error.*(\n+  .*)*|^.*(error|undefined|multiple definition).*",
    re.MULTILINE | re.IGNORECASE,
)


def find(tool: str) -> str | None:
    """pip puts CMake and Ninja beside the interpreter, which need not be on PATH."""
    return shutil.which(tool, path=sysconfig.get_path("scripts")) or shutil.which(tool)


def require(*tools: str) -> list[str]:
    """Their paths. Names every tool that is missing, before any long work begins."""
    found = {tool: find(tool) for tool in tools}
    if missing := [tool for tool, path in found.items() if path is None]:
        packages = " ".join(_DEBIAN_PACKAGES.get(tool, tool) for tool in missing)
        raise DeviceError(
            f"the simulator needs {', '.join(missing)}; on Debian or Ubuntu: apt install {packages}"
        )
    return [path for path in found.values() if path]


def run(
    tool: str,
    *arguments: str | Path,
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    descriptors: Sequence[int] = (),
) -> bytes:
    """The tool's output. On failure its first error is raised, and the rest go to a log."""
    command = [*require(tool), *map(str, arguments)]
    result = subprocess.run(
        command,
        capture_output=True,
        cwd=cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        pass_fds=descriptors,
    )
    if result.returncode == 0:
        return result.stdout
    report = (result.stderr + result.stdout).decode(errors="replace")
    log = cache_root() / f"failure-{fingerprint(command)}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text(f"{' '.join(command)}\n{report}")
    report = _NINJA_PREAMBLE.sub("", report).strip() or f"exit status {result.returncode}"
    telling = _TELLING.search(report)
    line = " ".join((telling[0] if telling else report.splitlines()[0]).split())
    raise DeviceError(f"{tool} failed: {line} (all of it: {log})")


def version(tool: str) -> str:
    """Changes when the tool is replaced, and costs no process."""
    path = Path(*require(tool)).resolve()
    status = path.stat()
    return f"{path} {status.st_size} {status.st_mtime_ns}"


def jobs() -> int:
    chosen = os.environ.get("ZQSIG_JOBS", "")
    return max(1, int(chosen)) if chosen.isdecimal() else os.cpu_count() or 1


def announce(work: str) -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print(printable(f"zqsig: building {work} (once; kept in {cache_root()})"), file=sys.stderr)
