"""With -mno-unaligned-access the library runs on a core that traps unaligned accesses."""

from pathlib import Path

import pytest

from tests.stream.wire import honest
from tests.support.paths import SUPPORT
from zqsig.sim import bare

STREAMS = ("ml-dsa-44", "falcon-512", "slh-dsa-sha2-128f")


def number(value):
    return value.to_bytes(4, "little")


def string(data):
    return number(len(data)) + data


def streamed(name):
    sent = honest(name)
    wire = sent.wire()
    chunks = [string(wire[at : at + 1001]) for at in range(0, len(wire), 1001)]
    head = string(name.encode()) + string(sent.key_hash)
    return head + number(len(sent.message)) + number(len(sent.signature)) + b"".join(chunks)


def unaligned_accesses(core, offset, *flags):
    sources = [Path(__file__).with_name("unaligned.c"), SUPPORT / "bare_fail.c"]
    program = bare.build(core, sources, library_flags=flags)
    result = program.run(number(offset) + b"".join(streamed(name) + number(0) for name in STREAMS))
    assert (result.status, int(result.output)) == (0, len(STREAMS))
    return result.unaligned_accesses


@pytest.mark.parametrize("core", ["m4", "m3"])
def test_nothing_would_trap(core, full):
    if core == "m3" and not full:
        pytest.skip("runs under `make test-full`")
    offsets = range(8) if full else (1, 2)
    assert {unaligned_accesses(core, at, "-mno-unaligned-access") for at in offsets} == {0}


def test_the_usual_build_would():
    assert unaligned_accesses("m4", 1) > 1000
