"""Bad input under the sanitizers, and secrecy under Valgrind: builds and runs cases.c."""

import re
import subprocess

import pytest

from tests.bliss.native import BLISS, FLAGS, HERE, SOURCES
from tests.library.test_library import SANITIZERS
from zqsig.sim import toolchain
from zqsig.sim.model import library_includes

SANITIZED = [
    *("malformed_signatures", "malformed_keys", "endless_rejection", "bad_arguments"),
    *("accelerator_errors", "every_sampler_and_primitive", "extreme_lengths", "malformed_frames"),
    "a_byte_too_many_ends_the_work",
]


def build(folder, compiler, *flags):
    program = folder / "cases"
    command = [compiler, *FLAGS, "-Werror", *flags, *SOURCES, HERE / "cases.c", "-o", program]
    subprocess.run(command, check=True)
    return program


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


@pytest.mark.parametrize("case", SANITIZED)
def test_case(case):
    flags = [*FLAGS, "-Werror", "-O1", "-g", *SANITIZERS]
    sources = [*SOURCES, HERE / "cases.c"]
    compilation = toolchain.Compilation("gcc", flags, library_includes(), sources)
    result = run(toolchain.link("cases", "gcc", [compilation], SANITIZERS), case)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("compiler", ["gcc -O2", "gcc -Os", "clang-16 -O3"])
def test_secrets_reach_no_branch_or_address(tmp_path, compiler, full):
    if compiler == "gcc -Os" and not full:
        pytest.skip("runs under --full")
    marks = HERE.parent / "library" / "declassify.h"
    program = build(tmp_path, *compiler.split(), "-gdwarf-4", "-include", marks)
    valgrind = ("valgrind", "--quiet", "--error-exitcode=99", "--exit-on-first-error=yes", program)
    checked = run(*valgrind, "constant_time")
    assert checked.returncode == 0, checked.stderr
    leaked = run(*valgrind, "leaky_sampler")
    assert leaked.returncode == 99
    assert "leaky_cdt.c" in leaked.stderr


@pytest.mark.parametrize("core", ["cortex-a9", "cortex-m3"])
def test_arm_code_has_no_divide_and_no_warning(tmp_path, core):
    strict = ("-Werror", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wvla", "-Wcast-qual")
    command = ["arm-none-eabi-gcc", *FLAGS, *strict, f"-mcpu={core}", "-O2", "-S", *BLISS]
    subprocess.run(command, check=True, cwd=tmp_path)
    code = {path.stem: path.read_text() for path in tmp_path.glob("*.s")}
    assert len(code) == len(BLISS)
    assert not [name for name, text in code.items() if re.search(r"\t[su]div|__aeabi", text)]
