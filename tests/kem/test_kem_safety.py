"""Bad input under the sanitizers, secrecy under Valgrind, and a search for divides."""

import re
from pathlib import Path

import pytest

from tests.library.test_library import CRYPTO, FLAGS, HARNESS, SANITIZERS, WRAP, cases_in, run
from zqsig.sim import toolchain
from zqsig.sim.model import library_includes

CASES = Path(__file__).with_name("cases.c")
KEM = [path for name in ("kem", "mlkem", "newhope") for path in sorted(CRYPTO.glob(f"{name}/*.c"))]
SHARED = [CRYPTO / f"{name}.c" for name in ("common/portable", "common/secret", "hash/keccak")]
SHARED += [CRYPTO / "hash" / "sponge.c", *(path for path in HARNESS if path.stem != "forgeries")]
*SANITIZED, LEFT_OUT, UNDER_VALGRIND, LEAK = cases_in(CASES)
VALGRIND = ("valgrind", "--quiet", "--error-exitcode=99", "--exit-on-first-error=yes")


def build(compiler, *flags):
    """The linker drops the harness's parts that call ML-DSA."""
    code = toolchain.Compilation(
        compiler,
        [*FLAGS, *flags, "-ffunction-sections"],
        library_includes(),
        [*KEM, *SHARED, CASES],
    )
    return toolchain.link("cases", compiler, [code], [*flags, WRAP, "-Wl,--gc-sections"])


@pytest.mark.parametrize("case", SANITIZED)
def test_case(case):
    for variant in "01":
        result = run(build("gcc", "-O1", "-g", *SANITIZERS), case, variant)
        assert result.returncode == 0, result.stderr


def test_a_scheme_that_is_left_out_is_refused():
    program = build("gcc", "-O1", "-g", *SANITIZERS, "-DZQSIG_WITH_NEWHOPE=0")
    assert run(program, LEFT_OUT).returncode == 0


@pytest.mark.parametrize("compiler", ["gcc -O2", "gcc -Os", "clang-16 -O3", "clang-16 -Os"])
def test_secrets_reach_no_branch_or_address(compiler, full):
    if compiler.startswith("gcc") and not full:
        pytest.skip("runs under `make test-full`")
    marks = f"-include{HARNESS[0].with_name('declassify.h')}"
    program = build(*compiler.split(), "-gdwarf-4", marks)
    checked = run(*VALGRIND, program, UNDER_VALGRIND)
    assert checked.returncode == 0, checked.stderr
    assert run(*VALGRIND, program, LEAK).returncode == 99


@pytest.mark.parametrize("level", ["-O0", "-Os", "-O2"])
@pytest.mark.parametrize("compiler", ["gcc", "arm-none-eabi-gcc -mcpu=cortex-m3"])
def test_no_level_of_optimisation_divides(compiler, level, full):
    """For size, compilers turn a division by q back into the instruction, whose time varies."""
    if level != "-Os" and not full:
        pytest.skip("runs under `make test-full`")
    assert len(KEM) >= 8
    for path in KEM:
        code = toolchain.run(*compiler.split(), *FLAGS, level, "-S", path, "-o", "-").decode()
        assert re.findall(r"\t[siu]?div.*|__aeabi\w*div", code) == [], path
