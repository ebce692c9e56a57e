"""Bad input under the sanitizers, and secrecy under Valgrind: builds and runs cases.c."""

import re
from pathlib import Path

import pytest

from tests.support import builds
from tests.support.harness import STRICT, VALGRIND, cases_in, run

*SANITIZED, UNDER_VALGRIND, LEAK = cases_in(Path(__file__).with_name("cases.c"))


@pytest.mark.parametrize("case", SANITIZED)
def test_case(case):
    run(builds.program("bliss_cases"), case)


@pytest.mark.parametrize("compiler", ["gcc -O2", "gcc -Os", "clang-16 -O3"])
def test_secrets_reach_no_branch_or_address(compiler, full):
    if compiler == "gcc -Os" and not full:
        pytest.skip("runs under --full")
    program = builds.program("bliss_cases", builds.for_valgrind(compiler, "BLISS"))
    run(*VALGRIND, program, UNDER_VALGRIND)
    assert "leaky_cdt.c" in run(*VALGRIND, program, LEAK, status=99).stderr


@pytest.mark.parametrize("core", ["cortex-a9", "cortex-m3"])
def test_arm_code_has_no_divide_and_no_warning(core):
    code = builds.assembly(f"arm-none-eabi-gcc {STRICT} -mcpu={core} -O2", "bliss")
    assert len(code) >= 20
    dividing = [name for name, text in code.items() if re.search(r"\t[su]div|__aeabi", text)]
    assert [name for name in dividing if "/logic" not in name] == []
