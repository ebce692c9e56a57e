"""Long messages, full disks and interruptions."""

import errno
import itertools
import os
import resource
import signal
import subprocess
import sys
import tracemalloc
from contextlib import contextmanager
from pathlib import Path

import pytest

import zqsig
from tests.package.reference import SEED, noise
from zqsig import InvalidSignature, PrivateKey
from zqsig.cli import main, outputs

KEY = PrivateKey.from_seed_bytes("ml-dsa-44", SEED)
LONG = noise(300_000)


@contextmanager
def within_memory(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("options", ["", "--hash sha512"])
def test_a_large_file_is_never_held_whole(cli, options):
    Path("key").write_bytes(KEY.private_bytes() + KEY.public_key().public_bytes())
    with Path("large").open("wb") as file:
        file.truncate(16 << 20)
    assert cli("sign -k key key")[0] == 0  # so that importing is not counted
    with within_memory(4 << 20):
        assert [cli(f"{verb} -k key large {options}")[0] for verb in ("sign", "verify")] == [0, 0]


def test_a_large_buffer_is_not_copied():
    data = bytearray(8 << 20)
    with within_memory(2 << 20):
        signature = KEY.sign(memoryview(data).cast("I"))
    KEY.public_key().verify(signature, bytes(data))


@pytest.fixture(scope="module")
def board():
    with zqsig.open_device("sim-m4") as device:
        yield device


@pytest.fixture
def sent(board, monkeypatch):
    """The length of each request to the board."""
    lengths, exchange = [], board._exchange

    def counting(kind, payload):
        lengths.append(len(payload))
        return exchange(kind, payload)

    monkeypatch.setattr(board, "_exchange", counting)
    return lengths


@pytest.mark.filterwarnings("ignore:BLISS")
@pytest.mark.parametrize(
    ("scheme", "options"),
    [
        ("ml-dsa-44", {"context": b"boot"}),
        ("ml-dsa-44", {"context": b"boot", "hash": "sha3-256"}),
        ("bliss-b-i", {"hash": "sha384"}),
    ],
    ids=["pure", "pre-hash", "BLISS"],
)
def test_a_long_message_does_not_cross_the_link(board, sent, scheme, options):
    key = PrivateKey.from_seed_bytes(scheme, SEED)
    signature = key.sign(LONG, deterministic=True, device=board, **options)
    assert signature == key.sign(LONG, deterministic=True, **options)
    key.public_key().verify(signature, LONG, device=board, **options)
    with pytest.raises(InvalidSignature):
        key.public_key().verify(signature, LONG[:-1], device=board, **options)
    assert len(sent) == 3 and max(sent) < 4096


def test_a_streaming_verifier_still_sees_the_whole_message(board, sent):
    message = LONG[:5000]
    KEY.public_key().verify(KEY.sign(message), message, stream=True, device=board)
    assert sum(sent) > 1312 + 2420 + 5000


def folder_contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    "command", ["sign -k key key -o old", "keygen --scheme ml-dsa-44 -o key --force"]
)
def test_a_disk_that_fills_midway_leaves_the_old_file(cli, command):
    Path("key").write_bytes(KEY.private_bytes())
    Path("old").write_text("precious")
    before = folder_contents()
    result = subprocess.run(
        [sys.executable, "-m", "zqsig", *command.split()],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
    )
    assert result.returncode == 2 and b"File too large" in result.stderr
    assert folder_contents() == before


@pytest.mark.parametrize(
    "text", ["a,1\n" * 20_000, '{"a": [' + "{}," * 100_000 + "0]}"], ids=["short lines", "one line"]
)
def test_known_answers_take_little_more_memory_than_their_file(cli, text):
    Path("cases").write_text(text)
    assert cli("kat /dev/null")[0] == 2  # so that importing is not counted
    with within_memory(1_000_000 + 4 * len(text)):
        assert main(["kat", "cases"]) == 1


def no_links(*_):
    raise PermissionError(errno.EPERM, "no links")


@pytest.mark.parametrize("how", ["replacing", "new", "new on FAT"])
def test_ctrl_c_at_any_line_leaves_the_old_file_or_the_new(tmp_path, monkeypatch, how):
    monkeypatch.chdir(tmp_path)
    if how == "new on FAT":
        monkeypatch.setattr(os, "link", no_links)
    before = {"out": b"old"} if how == "replacing" else {}
    usual, outer = signal.signal(signal.SIGINT, signal.default_int_handler), sys.gettrace()

    def trace(frame, event, _):
        if event == "line" and frame.f_code.co_filename == outputs.__file__ and next(lines) == last:
            signal.raise_signal(signal.SIGINT)
        return trace

    seen = []
    try:
        while True:
            last = len(seen)
            Path("out").unlink(missing_ok=True)
            for name, data in before.items():
                Path(name).write_bytes(data)
            lines = itertools.count()
            sys.settrace(trace)
            try:
                outputs.write_secret(Path("out"), b"new", force=how == "replacing")
                break
            except KeyboardInterrupt:
                seen.append(folder_contents())
            finally:
                sys.settrace(outer)
                signal.signal(signal.SIGINT, signal.default_int_handler)
        assert next(lines) <= last  # no interruption was swallowed
    finally:
        signal.signal(signal.SIGINT, usual)
    assert seen.count(before) > 10 and seen.count({"out": b"new"}) > 3
    assert seen.count(before) + seen.count({"out": b"new"}) == len(seen)


def test_being_terminated_while_writing_leaves_nothing(tmp_path):
    script = """if True:
        import os, signal, zqsig.cli
        os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)
        zqsig.cli.main("keygen --scheme ml-dsa-44 -o key".split())
    """
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -15
    assert list(tmp_path.iterdir()) == []
