"""No emulator here reorders memory accesses, so this reads the code that a board would run."""

import re

import pytest

from tests.support.paths import CRYPTO, FIRMWARE, ROOT
from zqsig import toolchain
from zqsig.toolchain.cores import A9, COMPILER

DRIVER = ROOT / "drivers" / "accel" / "driver.c"


@pytest.mark.parametrize("operation", ["publish", "collect"])
def test_coherent_memory_still_gets_a_barrier(operation):
    folders = FIRMWARE / "include", CRYPTO, ROOT / "overlay" / "generated"
    includes = [f"-I{folder}" for folder in folders]
    code = toolchain.run(COMPILER, *A9.target, "-O2", *includes, "-S", DRIVER, "-o", "-").decode()
    assert "dsb sy" in re.search(rf"^{operation}:.*?\.size", code, re.M | re.S)[0]
