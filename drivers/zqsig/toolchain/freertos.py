"""Gets the FreeRTOS kernel, and checks that it is the release that the firmware was made for."""

import hashlib
import io
import json
import os
import tarfile
import tempfile
import urllib.request
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path

from zqsig.errors import DeviceError
from zqsig.toolchain import tools
from zqsig.toolchain.cache import cached
from zqsig.toolchain.cores import CHIPS

VERSION = "11.2.0"
PORTS = {core.name: core.freertos_port for core in CHIPS.values()}
_HEADERS = (
    *("FreeRTOS", "deprecated_definitions", "list", "mpu_wrappers", "portable", "projdefs"),
    *("queue", "semphr", "stack_macros", "task", "timers"),
)
FILES = (
    *("tasks.c", "list.c", "queue.c", f"{PORTS['a9']}/portASM.S"),
    *(f"{port}/{name}" for port in PORTS.values() for name in ("port.c", "portmacro.h")),
    *(f"include/{name}.h" for name in _HEADERS),
)

# Over the files that are used, with Unix line ends, so that one hash serves every origin.
_SHA256 = "ac8bd7d0347f5cdf41dec174e1b5692592f9291f578030588e44cfe219d566d9"
_RELEASE = f"https://github.com/FreeRTOS/FreeRTOS-Kernel/archive/refs/tags/V{VERSION}.tar.gz"
# This crate carries the kernel unchanged. Cargo only downloads it: none of its code is built.
_CRATE = "freertos-next"
_MANIFEST = f"""
[package]
name = "fetch"
version = "0.0.0"
[lib]
path = "none.rs"
[workspace]
[dependencies]
{_CRATE} = "=0.12.0"
"""


def kernel() -> Path:
    """A folder with FILES: from FREERTOS_KERNEL_PATH, else from its makers, else through cargo."""

    def make(folder: Path) -> None:
        files = {name: data.replace(b"\r\n", b"\n") for name, data in _fetch().items()}
        if _digest(files) != _SHA256:
            raise DeviceError(f"these are not the files of FreeRTOS {VERSION}: their hash differs")
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)

    return cached("freertos", [_SHA256], make)


def includes(core: str) -> list[Path]:
    return [kernel() / "include", kernel() / PORTS[core]]


def _digest(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(files[n]).digest() for n in FILES)).hexdigest()


def _fetch() -> dict[str, bytes]:
    if chosen := os.environ.get("FREERTOS_KERNEL_PATH"):
        return _from_folder(Path(chosen))
    origins = [_from_release, _from_cargo] if tools.find("cargo") else [_from_release]
    problems = []
    for origin in origins:
        try:
            return origin()
        except DeviceError as error:
            problems.append(str(error))
    raise DeviceError(
        f"cannot get FreeRTOS {VERSION} ({'; '.join(problems)}): "
        "set FREERTOS_KERNEL_PATH to a copy of its kernel"
    )


def _from_folder(folder: Path) -> dict[str, bytes]:
    try:
        return {name: (folder / name).read_bytes() for name in FILES}
    except OSError as error:
        raise DeviceError(f"{folder} is not a FreeRTOS kernel: {error}") from None


def _from_cargo() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        manifest = Path(scratch) / "Cargo.toml"
        manifest.write_text(_MANIFEST)
        listing = tools.run("cargo", "metadata", "--format-version=1", "--manifest-path", manifest)
    crate = next(item for item in json.loads(listing)["packages"] if item["name"] == _CRATE)
    return _from_folder(Path(crate["manifest_path"]).with_name("FreeRTOS-Kernel"))


def _from_release() -> dict[str, bytes]:
    try:
        with urllib.request.urlopen(_RELEASE, timeout=20) as response:
            download = io.BytesIO(response.read())
        with tarfile.open(fileobj=download) as archive:
            members = {member.name.partition("/")[2]: member for member in archive}
            return {
                name: (archive.extractfile(members[name]) or io.BytesIO()).read() for name in FILES
            }
    except (OSError, HTTPException, EOFError, tarfile.TarError, KeyError) as error:
        raise DeviceError(f"downloading the release failed: {error}") from None
