"""Write the package's cffi declarations from the C headers, so that they are never typed twice.

Usage: python -m scripts.bindings COMPILER OUTPUT HEADER...
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import cffi

INCLUDE = Path(__file__).resolve().parents[1] / "ps-firmware" / "include"
# cffi knows these headers' types already, and cannot parse the real ones.
STANDARD_HEADERS = ("stdbool.h", "stddef.h", "stdint.h")


def declarations(compiler: str, headers: list[str]) -> str:
    source = "".join(f'#include "{header}"\n' for header in headers)
    with tempfile.TemporaryDirectory() as empty:
        for name in STANDARD_HEADERS:
            Path(empty, name).touch()
        command = [compiler, "-E", "-P", "-nostdinc", f"-I{INCLUDE}", f"-I{empty}", "-xc", "-"]
        return subprocess.check_output(command, input=source, text=True)


def main(compiler: str, output: str, *headers: str) -> None:
    ffi = cffi.FFI()
    ffi.cdef(declarations(compiler, list(headers)))
    ffi.set_source("zqsig._ffi", None)
    ffi.emit_python_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
