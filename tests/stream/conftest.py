import struct
import subprocess
from typing import NamedTuple

import pytest

from tests.support import builds


class Answer(NamedTuple):
    verdict: int
    early_verdicts: int
    core_calls: int


@pytest.fixture(scope="session")
def receive():
    """Runs one verification in receiver.c. `wire` stands in for what an honest sender sends."""
    program = builds.program("stream_receiver")

    def run(sent, wire=None, *, chunk=2**31, core=0, first_bad_call=0):
        wire = sent.wire() if wire is None else wire
        framing = sent.framing
        strings = (sent.name.encode(), sent.key_hash, framing.context)
        numbers = (framing.form, framing.hash.code if framing.hash else 0, len(sent.message))
        numbers += (len(sent.signature), core, first_bad_call, chunk, len(wire))
        process.stdin.write(b"".join(struct.pack("=I", len(text)) + text for text in strings))
        process.stdin.write(struct.pack("=8I", *numbers) + wire)
        process.stdin.flush()
        return Answer(*struct.unpack("=3I", process.stdout.read(12)))

    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield run
    assert process.returncode == 0
