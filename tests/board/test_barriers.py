"""No emulator here reorders memory accesses, so this reads the code that a board would run."""

import re
from pathlib import Path

import pytest

from zqsig.sim import toolchain
from zqsig.sim.cores import A9, COMPILER
from zqsig.sim.model import library_includes

DRIVER = Path(__file__).parents[2] / "drivers" / "accel" / "driver.c"


@pytest.mark.parametrize("operation", ["publish", "collect"])
def test_coherent_memory_still_gets_a_barrier(operation):
    includes = [f"-I{folder}" for folder in library_includes()]
    code = toolchain.run(COMPILER, *A9.flags, *includes, "-S", DRIVER, "-o", "-").decode()
    assert "dsb sy" in re.search(rf"^{operation}:.*?\.size", code, re.M | re.S)[0]
