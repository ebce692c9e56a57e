"""No call leaves a secret on the stack, or goes deeper than the manual says."""

from pathlib import Path

import pytest

from tests.kem.test_kem_safety import KEM, SHARED
from tests.library.test_library import CRYPTO, FLAGS, run
from zqsig.sim import bare, toolchain
from zqsig.sim.model import library_includes

RESIDUE = Path(__file__).with_name("residue.c")
HEADERS = RESIDUE.parents[1] / "library"


@pytest.mark.parametrize("compiler", ["gcc -Os", "gcc -O3", "clang-16 -O2"])
def test_on_the_host(compiler, full):
    if compiler != "gcc -Os" and not full:
        pytest.skip("runs under `make test-full`")
    name, level = compiler.split()
    sources = [*KEM, *(path for path in SHARED if path.is_relative_to(CRYPTO)), RESIDUE]
    flags = [*FLAGS, level, "-DZQSIG_WITH_ACCEL=0"]
    code = toolchain.Compilation(name, flags, [*library_includes(), HEADERS], sources)
    assert run(toolchain.link("residue", name, [code], ["-Wl,-z,now"])).returncode == 0


@pytest.mark.parametrize("build", ["m3", "m4", "a9", "m3 -Os"])
def test_on_an_arm_core(build, full):
    core, *flags = build.split()
    if flags and not full:
        pytest.skip("runs under `make test-full`")
    assert bare.build(core, [RESIDUE], includes=[HEADERS], library_flags=flags).run().status == 0
