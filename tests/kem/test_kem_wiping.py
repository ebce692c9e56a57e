"""No call leaves a secret on the stack, or goes deeper than the manual says."""

from pathlib import Path

import pytest

from tests.support import builds
from tests.support.harness import run
from zqsig.sim import bare

RESIDUE = Path(__file__).with_name("residue.c")


@pytest.mark.parametrize("compiler", ["gcc -Os", "gcc -O3", "clang-16 -O2"])
def test_on_the_host(compiler, full):
    if compiler != "gcc -Os" and not full:
        pytest.skip("runs under `make test-full`")
    run(builds.program("kem_residue", builds.plain(compiler, *builds.KEMS, ACCEL=False)))


@pytest.mark.parametrize("build", ["m3", "m4", "a9", "m3 -Os"])
def test_on_an_arm_core(build, full):
    core, *flags = build.split()
    if flags and not full:
        pytest.skip("runs under `make test-full`")
    assert bare.build(core, [RESIDUE], library_flags=flags).run().status == 0
