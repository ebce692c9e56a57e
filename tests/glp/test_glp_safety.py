"""Bad input under the sanitizers, secrecy under Valgrind, and a processor without AVX2."""

import platform
import re
from pathlib import Path

import pytest

from tests.support import builds
from tests.support.harness import STRICT, VALGRIND, cases_in, run
from zqsig.core.native import lib
from zqsig.sim import bare
from zqsig.toolchain.cores import CORES

HERE = Path(__file__).parent
CASES = cases_in(HERE / "cases.c")
VARIANTS = {"avx2": lib.ZQSIG_GLP_DEFAULT, "portable": lib.ZQSIG_GLP_PORTABLE}


def program(compiler, name="cases"):
    return builds.program(f"glp_{name}", builds.for_valgrind(compiler, "GLP"))


@pytest.fixture(params=["gcc -O3", "gcc -Os", "clang-16 -O2"])
def optimised(request, full):
    if request.param == "gcc -Os" and not full:
        pytest.skip("runs under `make test-full`")
    return request.param


def test_the_cases_are_found():
    assert CASES[-2:] == ["constant_time", "planted_leak"]
    assert len(CASES) >= 9


@pytest.mark.parametrize("case", CASES[:-2])
def test_case(path, case):
    run(builds.program("glp_cases"), case, VARIANTS[path])


def test_secrets_reach_no_branch_or_address(optimised, path):
    assert run(*VALGRIND, program(optimised), "constant_time", VARIANTS[path]).stdout == path


def test_valgrind_notices_a_leak(path):
    run(*VALGRIND, program("gcc -O3"), "planted_leak", VARIANTS[path], status=99)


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
    assert run(*emulated, "say_which_code_runs").stdout == code


def test_cortex_m3_code_has_no_divide_no_long_multiply_and_no_warning():
    code = builds.assembly(f"arm-none-eabi-gcc {STRICT} -mcpu=cortex-m3 -O2", "glp")
    assert len(code) >= 12
    slow = re.compile(r"\t[su](div|mull|mlal)|__aeabi")
    assert [name for name, text in code.items() if slow.search(text)] == []
