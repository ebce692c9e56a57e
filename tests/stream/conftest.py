import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from zqsig.sim import model, toolchain

SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


class Answer(NamedTuple):
    verdict: int
    early_verdicts: int
    core_calls: int


@pytest.fixture(scope="session")
def receive():
    """Runs one verification in receiver.c. `wire` stands in for what an honest sender sends."""
    sources = [path for path in model.library_sources() if path.name != "offload_keccak.c"]
    sources.append(Path(__file__).with_name("receiver.c"))
    flags = ["-O1", "-g", *SANITIZERS, "-DZQSIG_WITH_BROKEN=1"]
    compilation = toolchain.Compilation("gcc", flags, model.library_includes(), sources)
    program = toolchain.link("receiver", "gcc", [compilation], SANITIZERS)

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
