from pathlib import Path

import pytest

from zqsig.sim import bare


@pytest.mark.parametrize("core", ["m4", "m3"])
def test_hashes_and_bliss_wipe_all_the_stack_that_they_use(core):
    ran = bare.build(core, [Path(__file__).with_name("wiping.c")]).run()
    assert (ran.status, ran.output) == (0, b"." * 16)
