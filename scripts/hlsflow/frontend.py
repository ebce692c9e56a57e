"""Run clang: C++ to preprocessed text, and that to unoptimised LLVM IR."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .errors import FlowError

CLANG = "clang++-16"
STAND_INS = Path(__file__).parent / "include"

# Only the x86-64 target allows _BitInt above 128 bits, and llvm.py assumes its data layout.
_COMMON = ("-std=c++17", "--target=x86_64-linux-gnu")
_COMPILE = (
    *("-O0", "-g", "-fstandalone-debug", "-S", "-emit-llvm", "-fno-exceptions"),
    *("-fno-threadsafe-statics", "-fconstexpr-steps=100000000", "-Werror=return-type"),
)

# These ask for what the flow does anyway: everything inlined, unrolled and in registers.
_IMPLIED_PRAGMAS = {
    "aggregate": r"(?!.*compact=(byte|none)).*",
    "array_partition": r".*",
    "inline": r".*",
    "interface": r"(.* )?(mode=)?(ap_ctrl_none|ap_fifo|ap_hs|axis)( .*)?",
    "latency": r".*",
    "dependence": r".* inter false",
    "unroll": r".*",
}


def _clang(arguments: Sequence[str], text: str | None = None) -> str:
    try:
        done = subprocess.run(
            [CLANG, *_COMMON, *arguments], input=text, capture_output=True, text=True, check=False
        )
    except FileNotFoundError:
        raise FlowError(f"{CLANG} is not installed (it is in the package clang-16)") from None
    if done.returncode:
        raise FlowError(done.stderr.rstrip())
    return done.stdout


def preprocess(source: Path, flags: Sequence[str]) -> str:
    """Expand a kernel against the stand-in headers, keeping the line markers."""
    defines = ("-DNDEBUG", "-D__SYNTHESIS__", "-DZQ_HLSFLOW")
    return _clang(["-E", *defines, "-isystem", str(STAND_INS), *flags, str(source)])


def _rewrite_pragma(text: str, where: str) -> str:
    name, _, options = re.sub(r" ?= ?", "=", " ".join(text.lower().split())).partition(" ")
    if name == "pipeline" and re.fullmatch(r"(ii=1)? ?(style=(stp|flp|frp))?", options):
        return "__hls_pipeline();"
    if reset := re.fullmatch(r"\s*(?i:reset\s+variable)\s*=\s*(\S+)\s*", text):
        return f"__hls_reset(&{reset[1]}, sizeof {reset[1]});"
    if name in _IMPLIED_PRAGMAS and re.fullmatch(_IMPLIED_PRAGMAS[name], options):
        return ""
    raise FlowError(f"{where}: unsupported pragma: HLS {text.strip()}")


def compile_to_llvm(preprocessed: str) -> str:
    """Check the pragmas and compile. PIPELINE and RESET become calls."""
    lines = preprocessed.split("\n")
    file, number = "", 0
    for index, line in enumerate(lines):
        if marker := re.match(r'# (\d+) "(.*)"', line):
            file, number = marker[2], int(marker[1])
            continue
        if pragma := re.match(r"\s*#pragma\s+HLS\b(.*)", line, re.IGNORECASE):
            lines[index] = _rewrite_pragma(pragma[1], f"{file}:{number}")
        number += 1
    return _clang([*_COMPILE, "-x", "c++-cpp-output", "-", "-o", "-"], "\n".join(lines))
