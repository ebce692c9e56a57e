"""The cache, the tools' messages, and the check of FreeRTOS."""

import json
import os
import shutil
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from zqsig.errors import DeviceError
from zqsig.opening import open_with
from zqsig.settings import Settings
from zqsig.toolchain import cache, cmake, freertos, model
from zqsig.toolchain.cmake import Tree

COPIER = Path(__file__).with_name("copier")


@pytest.fixture(scope="module")
def kernel():
    return freertos.kernel()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZQSIG_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "builds"


def test_parallel_builders_make_a_product_once(empty_cache):
    made = []

    def make(folder):
        made.append(subprocess.run(["touch", folder / "done"]))

    with ThreadPoolExecutor(8) as pool:
        (folder,) = set(pool.map(lambda _: cache.cached("thing", ["a"], make), range(8)))
    assert len(made) == 1
    assert (folder / "done").exists()


def test_a_failed_build_leaves_nothing_to_be_found(empty_cache):
    def fail(folder):
        (folder / "half").touch()
        raise DeviceError("stopped")

    with pytest.raises(DeviceError, match="stopped"):
        cache.cached("thing", ["a"], fail)
    assert not list(cache.cached("thing", ["a"], lambda folder: None).iterdir())


def test_only_what_is_long_unused_is_forgotten(empty_cache):
    old, new = (cache.cached("thing", [name], lambda folder: None) for name in "ab")
    os.utime(old, (0, 0))
    cache.forget_unused()
    assert (old.exists(), new.exists()) == (False, True)


def test_a_cache_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ZQSIG_CACHE", str(tmp_path / "file"))
    with pytest.raises(DeviceError, match=r"cannot build in .*file"):
        cache.cached("thing", ["a"], lambda folder: None)


@pytest.fixture
def checkout(empty_cache, tmp_path, monkeypatch):
    """Makes a small project, which stands in for the sources until the next is made."""

    def make(name, value):
        root = tmp_path / name
        headers = root / "ps-firmware" / "include" / "zqsig"
        headers.mkdir(parents=True)
        (headers / "config.h").write_text("")
        (root / "value.h").write_text(f"#define VALUE {value}\n")
        (root / "main.c").write_text('#include "value.h"\nint main(void) { return VALUE; }\n')
        lines = ("cmake_minimum_required(VERSION 3.18)", "project(p C)", "add_executable(p main.c)")
        (root / "CMakeLists.txt").write_text("\n".join(lines))
        monkeypatch.setattr(cmake, "source_root", lambda: root)
        return root

    return make


def small_program(*flags):
    return Tree("small", ".", {"C": "gcc"}, flags=flags).build("p") / "p"


def test_a_tree_follows_a_header_and_otherwise_builds_nothing(checkout):
    root = checkout("one", 3)
    with ThreadPoolExecutor(4) as pool:
        (program,) = set(pool.map(lambda _: small_program(), range(4)))
    built = program.stat().st_mtime_ns
    assert subprocess.run([small_program()]).returncode == 3
    assert program.stat().st_mtime_ns == built
    (root / "value.h").write_text("#define VALUE 4\n")
    assert subprocess.run([small_program()]).returncode == 4


def test_checkouts_and_configurations_keep_apart_and_ignore_cflags(checkout, monkeypatch):
    monkeypatch.setenv("CFLAGS", "--no-such-option")
    checkout("one", 3)
    programs = [small_program()]
    checkout("with a space", "OTHER")
    programs += [small_program("-DOTHER=4"), small_program("-DOTHER=(2 + 3)")]
    assert [subprocess.run([program]).returncode for program in programs] == [3, 4, 5]


def test_a_compiler_error_is_one_line_with_its_place(checkout):
    root = checkout("one", 3)
    (root / "main.c").write_text("\nint x = ;\n")
    with pytest.raises(DeviceError, match=rf"\Aninja failed: {root}/main\.c:2.*\.log\)\Z"):
        small_program("-Werror")
    (root / "main.c").unlink()
    with pytest.raises(DeviceError, match=r"\Acmake failed: .*Cannot find source file: main\.c"):
        small_program()


def test_the_model_depends_on_the_verilog_alone(tmp_path, monkeypatch):
    built = model.build_rtl("copier", COPIER)
    copy = shutil.copytree(COPIER, tmp_path / "copy")
    assert model.build_rtl("copier", copy) == built
    (copy / "rtl" / "zqsig_overlay.sv").write_text("module broken(;")
    with pytest.raises(DeviceError, match=r"%Error.*zqsig_overlay\.sv:1"):
        model.build_rtl("copier", copy)


def test_every_missing_tool_is_named_with_its_package(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DeviceError, match=r"apt install verilator g\+\+ .*gcc-arm-none-eabi"):
        open_with(Settings.parse("sim-zynq"))


def test_freertos_from_a_folder_is_checked(kernel, empty_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("FREERTOS_KERNEL_PATH", str(tmp_path / "copy"))
    with pytest.raises(DeviceError, match="not a FreeRTOS kernel"):
        freertos.kernel()
    tasks = shutil.copytree(kernel, tmp_path / "copy") / "tasks.c"
    original = tasks.read_bytes()
    tasks.write_bytes(original + b" ")
    with pytest.raises(DeviceError, match="hash differs"):
        freertos.kernel()
    tasks.write_bytes(original.replace(b"\n", b"\r\n"))
    assert (freertos.kernel() / "tasks.c").read_bytes() == original


def test_freertos_comes_from_its_makers_and_from_the_crate_only_without_them(
    kernel, empty_cache, tmp_path, monkeypatch
):
    release, cargo, asked = (tmp_path / name for name in ("release.tar.gz", "cargo", "asked"))
    monkeypatch.setattr(freertos, "_RELEASE", release.as_uri())
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("FREERTOS_KERNEL_PATH", raising=False)
    with pytest.raises(DeviceError, match="set FREERTOS_KERNEL_PATH"):
        freertos.kernel()

    shutil.copytree(kernel, tmp_path / "FreeRTOS-Kernel")
    crate = {"name": "freertos-next", "manifest_path": str(tmp_path / "Cargo.toml")}
    cargo.write_text(f"#!/bin/sh\n: >'{asked}'\necho '{json.dumps({'packages': [crate]})}'\n")
    cargo.chmod(0o755)
    assert (freertos.kernel() / "list.c").read_bytes() == (kernel / "list.c").read_bytes()
    asked.unlink()

    shutil.rmtree(empty_cache)
    with tarfile.open(release, "w:gz") as archive:
        archive.add(kernel, f"FreeRTOS-Kernel-{freertos.VERSION}")
    assert (freertos.kernel() / "list.c").read_bytes() == (kernel / "list.c").read_bytes()
    assert not asked.exists()
