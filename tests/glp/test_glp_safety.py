"""Bad input under the sanitizers, secrecy under Valgrind, and a processor without AVX2."""

import functools
import platform
import re
import subprocess
from pathlib import Path

import pytest

from zqsig.sim import bare, toolchain
from zqsig.sim.cores import CORES
from zqsig.sim.model import library_includes

HERE = Path(__file__).parent
FIRMWARE = HERE.parents[1] / "ps-firmware"
CRYPTO = FIRMWARE / "crypto"
GLP = sorted(CRYPTO.glob("glp/*.c"))
SOURCES = [*GLP, *(CRYPTO / name for name in ("hash/sha2.c", "hash/sha256.c", "common/secret.c"))]
FLAGS = ["-std=c11", f"-I{FIRMWARE / 'include'}", f"-I{CRYPTO}", "-Wall", "-Wextra", "-Werror"]
MARKS = ("-gdwarf-4", f"-include{HERE.parent / 'library' / 'declassify.h'}")
BUILDS = {
    "sanitized": ("gcc", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"),
    "gcc -O3": ("gcc", "-O3", *MARKS),
    "gcc -Os": ("gcc", "-Os", *MARKS),
    "clang -O2": ("clang-16", "-O2", *MARKS),
}
CASES = re.findall(r"  CASE\((\w+)\);", (HERE / "cases.c").read_text())
VALGRIND = ("valgrind", "--quiet", "--error-exitcode=99", "--exit-on-first-error=yes")


@functools.cache
def program(build, name="cases"):
    compiler, *flags = BUILDS[build]
    sources = [*SOURCES, HERE / f"{name}.c"]
    code = toolchain.Compilation(compiler, [*flags, *FLAGS], library_includes(), sources)
    wraps = ["-Wl,--wrap=zq_glp_stream,--wrap=zq_glp_stream_avx2"] if name == "cases" else []
    return toolchain.link(name, compiler, [code], [*flags, *wraps, "-Wl,-z,now"])


@pytest.fixture(params=["gcc -O3", "gcc -Os", "clang -O2"])
def optimised(request, full):
    if request.param == "gcc -Os" and not full:
        pytest.skip("runs under `make test-full`")
    return request.param


def run(*command, status=0):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == status, result.stderr
    return result.stdout


def test_the_cases_are_found():
    assert CASES[-2:] == ["constant_time", "planted_leak"]
    assert len(CASES) >= 9


@pytest.mark.parametrize("case", CASES[:-2])
def test_case(path, case):
    run(program("sanitized"), case, path)


def test_secrets_reach_no_branch_or_address(optimised, path):
    assert run(*VALGRIND, program(optimised), "constant_time", path) == path


def test_valgrind_notices_a_leak(path):
    run(*VALGRIND, program("gcc -O3"), "planted_leak", path, status=99)


def test_the_host_s_stack_keeps_no_secret(optimised):
    run(program(optimised, "residue"))


@pytest.mark.parametrize("core", CORES)
def test_an_arm_core_s_stack_keeps_no_secret(core):
    assert bare.build(core, [HERE / "residue.c"]).run().status == 0


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 compiler")
@pytest.mark.parametrize(
    ("processor", "code"),
    [
        ("qemu64", "portable"),
        ("SandyBridge", "portable"),
        ("Haswell,-bmi2", "portable"),
        ("Haswell,-xsave", "portable"),
        ("Haswell", "avx2"),
    ],
)
def test_the_processor_decides_which_code_runs(processor, code):
    emulated = ("qemu-x86_64", "-cpu", processor, program("gcc -O3"))
    assert run(*emulated, "say_which_code_runs", "default") == code


def test_cortex_m3_code_has_no_divide_no_long_multiply_and_no_warning(tmp_path):
    strict = ("-Wpedantic", "-Wconversion", "-Wshadow", "-Wvla", "-Wcast-qual")
    command = ["arm-none-eabi-gcc", *FLAGS, *strict, "-mcpu=cortex-m3", "-O2", "-S", *GLP]
    subprocess.run(command, check=True, cwd=tmp_path)
    code = {path.stem: path.read_text() for path in tmp_path.glob("*.s")}
    assert len(code) == len(GLP)
    slow = re.compile(r"\t[su](div|mull|mlal)|__aeabi")
    assert [name for name, text in code.items() if slow.search(text)] == []
