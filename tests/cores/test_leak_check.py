"""The constant-time check itself: it must find each planted leak, and nothing else."""

from pathlib import Path

import pytest

from scripts.leaks.check import Subject
from zqsig.sim import bare
from zqsig.toolchain.cores import CORES

# In the order of the table in planted_leaks.c.
PLANTED = {
    "branches": "branch",
    "loads": "address",
    "stores": "address",
    "loads_several": "address",
    "loads_a_vector": "address",
    "stores_on_a_condition": "branch",
    "divides": "divide",
    "multiplies": "long multiply",
    "declassifies_a_secret_length": "address",
    "declassifies_too_little": "address",
    "declassifies_first": None,
    "selects": None,
}


@pytest.fixture(scope="module", params=CORES)
def subject(request):
    source = Path(__file__).with_name("planted_leaks.c")
    flags = ["-fno-optimize-sibling-calls"]  # so that a mark returns to its own function
    return Subject.of(bare.build(request.param, [source], flags=flags, library=False))


@pytest.mark.parametrize("secrets", [b"\x05\xf0", b"\xf0\x05"], ids=["rising", "falling"])
@pytest.mark.parametrize("name", PLANTED)
def test_each_planted_leak_is_found(subject, name, secrets):
    found = subject.check(bytes([list(PLANTED).index(name)]) + secrets)
    harmless = PLANTED[name] is None or (name == "multiplies" and subject.program.core != "m3")
    assert found.compared > 0
    assert [leak.through for leak in found.leaks] == ([] if harmless else [PLANTED[name]])
    if name != "stores_on_a_condition":  # found at the next event, which may be in the caller
        assert all(leak.place.startswith(f"{name} at planted_leaks.c:") for leak in found.leaks)


def test_equal_secrets_show_nothing(subject):
    for number in range(len(PLANTED)):
        assert subject.check(bytes([number, 200, 200, 200])).leaks == []


def test_the_scan_finds_what_the_runs_do_not_reach(subject):
    reached = subject.check(bytes([list(PLANTED).index("loads"), 1, 2])).reached
    unreached = {site[:2] for address, site in subject.sites.items() if address not in reached}
    assert ("divides", "divide") in unreached
    assert (("multiplies", "long multiply") in unreached) == (subject.program.core == "m3")
