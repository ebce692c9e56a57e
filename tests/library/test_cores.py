"""Runs the C tests of the tuned code on each Arm core, where its assembly and NEON are in use."""

from pathlib import Path

import pytest

from tests.support.harness import BARE_HARNESS, cases_in
from zqsig.sim import bare

HERE = Path(__file__).parent
# Their subject is C that every processor shares, and they are slow to emulate.
LONG = {
    "every_variant_rejects_the_same_attempts",
    "a_verifier_refuses_each_forgery",
    "a_prepared_key_is_the_same_in_every_variant_and_works_from_a_copy",
}


def run_tests(core, stems, *, skipped=(), only="", library_flags=()):
    """Returns how many passed."""
    files = [HERE / f"{stem}.c" for stem in stems]
    names = [name for name in cases_in(*files) if name not in skipped and only in name]
    program = bare.build(
        core,
        [*files, HERE / "example.c", HERE / "forgeries.c", *BARE_HARNESS],
        ram_bytes=7 << 20,
        flags=["-DON_BARE_CORE", "-DTESTS=" + " ".join(f"RUN({name})" for name in names)],
        library_flags=library_flags,
    )
    result = program.run()
    assert result.output.decode().splitlines() == names
    assert result.status == 0
    return len(names)


@pytest.mark.parametrize("core", ["m4", "m3", "a9"])
def test_tuned_code_agrees_with_portable_c(core, full):
    stems = ["step_cases", "variant_cases", "online_cases", "residue"]
    stems += ["bliss_neon"] if core == "a9" else []
    assert run_tests(core, stems, skipped=() if full else LONG) >= 16


@pytest.mark.parametrize("core", ["m4", "a9"])
def test_the_norm_by_itself(core):
    """Part of the above, in a run that is short enough for `make mutate`."""
    assert run_tests(core, ["step_cases"], only="a_tuned_norm") == 1


def test_a_build_for_size_leaves_no_secret_on_the_stack(full):
    if not full:
        pytest.skip("runs under `make test-full`")
    assert run_tests("m3", ["residue"], library_flags=["-Os"]) == 1
