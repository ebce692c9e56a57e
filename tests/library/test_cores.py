"""Runs the C tests of the tuned code on each Arm core, where its assembly and NEON are in use."""

import re
from pathlib import Path

import pytest

from zqsig.sim import bare

HERE = Path(__file__).parent
FILES = [HERE / f"{name}.c" for name in ("step_cases", "variant_cases", "online_cases", "residue")]
# Their subject is C that every processor shares, and they are slow to emulate.
LONG = {
    "every_variant_rejects_the_same_attempts",
    "a_verifier_bounds_z_exactly_and_wants_canonical_hints",
}


@pytest.mark.parametrize("core", ["m4", "m3", "a9"])
def test_tuned_code_agrees_with_portable_c(core, full):
    files = [*FILES, HERE / "bliss_neon.c"] if core == "a9" else FILES
    names = [name for path in files for name in re.findall(r"TEST\((\w+)\)", path.read_text())]
    names = [name for name in names if full or name not in LONG]
    program = bare.build(
        core,
        [*files, HERE / "harness.c", HERE / "bare_main.c"],
        ram_bytes=7 << 20,
        flags=["-DON_BARE_CORE", "-DTESTS=" + " ".join(f"RUN({name})" for name in names)],
    )
    result = program.run()
    assert result.output.decode().splitlines() == names
    assert result.status == 0
    assert len(names) >= 17
