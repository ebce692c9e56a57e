"""The cache, the tools' messages, and the check of FreeRTOS."""

import os
import shutil
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from zqsig.errors import DeviceError
from zqsig.settings import Settings
from zqsig.sim import cache, freertos, model, open_device, toolchain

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


def test_a_changed_header_rebuilds_only_its_users(empty_cache, tmp_path):
    (tmp_path / "main.c").write_text("int answer(void);\nint main(void) { return answer(); }\n")
    (tmp_path / "answer.c").write_text('#include "value.h"\nint answer(void) { return VALUE; }\n')
    group = toolchain.Compilation("gcc", [], [], sorted(tmp_path.glob("*.c")))
    for value in (3, 4, 3):
        (tmp_path / "value.h").write_text(f"#define VALUE {value}\n")
        assert subprocess.run([toolchain.link("p", "gcc", [group], [])]).returncode == value
    assert len(list(empty_cache.glob("object-*/*.o"))) == 3


def test_the_index_follows_a_source_a_forced_header_and_a_forgotten_object(empty_cache, tmp_path):
    main, answer, forced = tmp_path / "main.c", tmp_path / "answer.c", tmp_path / "far" / "forced.h"
    forced.parent.mkdir()
    answer.write_text("int answer(void) { return VALUE; }\n")
    group = toolchain.Compilation("gcc", ["-include", str(forced)], [], [main, answer])

    def result(value, added):
        forced.write_text(f"#define VALUE {value}\n")
        main.write_text(f"int answer(void);\nint main(void) {{ return answer() + {added}; }}\n")
        return subprocess.run([toolchain.link("p", "gcc", [group], [])]).returncode

    assert [result(1, 10), result(1, 20), result(2, 20)] == [11, 21, 22]
    for folder in empty_cache.glob("object-*/"):
        shutil.rmtree(folder)
    assert result(2, 30) == 32


def test_a_compiler_error_is_one_line_with_its_place(empty_cache, tmp_path):
    (tmp_path / "bad.c").write_text("\nint x = ;\n")
    group = toolchain.Compilation("gcc", [], [], [tmp_path / "bad.c"])
    with pytest.raises(DeviceError, match=r"\Agcc failed: .*bad\.c:2.*\.log\)\Z"):
        toolchain.link("p", "gcc", [group], [])


def test_the_model_depends_on_the_verilog_alone(tmp_path, monkeypatch):
    built = model.build_rtl("copier", COPIER)
    copy = shutil.copytree(COPIER, tmp_path / "copy")
    assert model.build_rtl("copier", copy) == built
    (copy / "rtl" / "zqsig_overlay.sv").write_text("module broken(;")
    with pytest.raises(DeviceError, match="verilator failed"):
        model.build_rtl("copier", copy)


def test_every_missing_tool_is_named_with_its_package(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DeviceError, match=r"apt install verilator g\+\+ .*gcc-arm-none-eabi"):
        open_device(Settings.parse("sim-zynq"))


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


def test_freertos_from_a_release_archive(kernel, empty_cache, tmp_path, monkeypatch):
    release = tmp_path / "release.tar.gz"
    monkeypatch.setattr(freertos, "_RELEASE", release.as_uri())
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("FREERTOS_KERNEL_PATH", raising=False)
    with pytest.raises(DeviceError, match="set FREERTOS_KERNEL_PATH"):
        freertos.kernel()
    with tarfile.open(release, "w:gz") as archive:
        archive.add(kernel, f"FreeRTOS-Kernel-{freertos.VERSION}")
    assert (freertos.kernel() / "list.c").read_bytes() == (kernel / "list.c").read_bytes()
