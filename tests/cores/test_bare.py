"""The bare-metal runner."""

import subprocess
import sys
from pathlib import Path

import pytest

from zqsig.errors import DeviceError
from zqsig.sim import bare
from zqsig.toolchain.cores import CORES

SOURCE = Path(__file__).with_name("bare_program.c")


def build(core="m3", **options):
    return bare.build(core, [SOURCE], library=False, **options)


@pytest.mark.parametrize("core", CORES)
def test_input_output_and_status(core):
    result = build(core).run(b"e" + bytes(range(256)))
    assert (result.status, result.output) == (42, bytes(range(256)) + b"-2147483648")


@pytest.mark.parametrize("core", CORES)
def test_regions_give_their_stack_and_profile(core):
    shallow, deep = build(core).run(b"m").regions
    assert (shallow.name, deep.name) == ('a "shallow" one', "deep")
    frame = (deep.stack_bytes - shallow.stack_bytes) / 8
    assert 256 <= frame <= 272
    assert (shallow.profile["descend"][1], deep.profile["descend"][1]) == (2, 10)
    assert sum(cost for cost, _ in deep.profile.values()) == deep.cost
    assert deep.cycles is None if core == "a9" else deep.cycles > deep.instructions


@pytest.mark.parametrize("core", CORES)
def test_memcpy_and_memset_at_every_length_and_alignment(core):
    assert build(core).run(b"s").status == 0


def test_the_ram_is_all_there_is():
    assert build(ram_bytes=4096).run(b"m").status == 0
    with pytest.raises(DeviceError, match="Invalid memory write"):
        build(ram_bytes=2560).run(b"m")
    with pytest.raises(DeviceError, match="does not fit its RAM"):
        build(ram_bytes=256)


@pytest.mark.parametrize(("given", "words"), [(b"l", "ran too long"), (b"n", "inside another")])
def test_a_faulty_program_is_stopped(given, words):
    with pytest.raises(DeviceError, match=words):
        build().run(given, most_instructions=100_000)


def test_the_command_line():
    command = [sys.executable, "-m", "zqsig.sim.bare", "m3", SOURCE, "--no-library", "--input=-"]
    echoed = subprocess.run(command, input=b"ehi", capture_output=True)
    assert (echoed.returncode, echoed.stdout) == (42, b"hi-2147483648")
    measured = subprocess.run([*command, "--profile"], input=b"m", capture_output=True)
    assert b"cycles (modelled)" in measured.stderr
    assert b"10 calls  descend" in measured.stderr
