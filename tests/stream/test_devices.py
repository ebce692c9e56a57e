"""The same verdicts on every device, through the service."""

import hashlib
from contextlib import ExitStack

import pytest

import zqsig
from tests.package import reference
from tests.stream.wire import KINDS, MESSAGE, flipped, honest, sample, vector_cases
from zqsig import DeviceError, InvalidSignature, PublicKey
from zqsig.core.algorithms import HASHES
from zqsig.core.messages import Form, Framing
from zqsig.core.native import lib
from zqsig.kat import run_case
from zqsig.protocol import Reply, number
from zqsig.schemes import STREAMED
from zqsig.schemes.stream import verification as requests
from zqsig.schemes.stream.verification import Verification

pytestmark = pytest.mark.filterwarnings("ignore:Rainbow and GeMSS are broken")

DEVICES = ("host", "sim-m3", "sim-m4", "sim-zynq", "sim-pynq")
QUICK = ("ml-dsa-44", "dilithium2", "falcon-512", "falcon-1024")


@pytest.fixture(scope="module")
def device_on():
    opened = {}
    with ExitStack() as stack:

        def get(on, accel=None):
            if (on, accel) not in opened:
                opened[on, accel] = stack.enter_context(zqsig.open_device(on, accel=accel))
            return opened[on, accel]

        yield get


def verify(sent, device, message=None, **options):
    key = PublicKey.from_public_bytes(sent.name, sent.key)
    key.verify(sent.signature, message or sent.message, stream=True, device=device, **options)


@pytest.mark.parametrize("on", DEVICES)
def test_each_device_accepts_and_refuses(device_on, full, on):
    """The Zynq hands its core each of a SHAKE set's thousands of permutations as a job."""
    some = [*QUICK, "slh-dsa-sha2-128s"] if on != "sim-m3" else [*QUICK, "rainbow-i"]
    for name in KINDS if full or on == "host" else some:
        verify(honest(name), device_on(on))
    for name in QUICK[::2]:
        with pytest.raises(InvalidSignature):
            verify(honest(name), device_on(on), flipped(MESSAGE, 0))


@pytest.mark.parametrize("name", STREAMED)
def test_known_answers_on_the_host(device_on, vectors, name):
    cases = vector_cases(vectors)[name]
    outcomes = [run_case(device_on("host"), line, vectors, stream=True) for line, *_ in cases]
    assert len(outcomes) >= 7
    assert [outcome for outcome in outcomes if outcome.failure] == []


def test_known_answers_on_the_m3(device_on, vectors, full):
    """Without --full, test_images.py has the sample of the other sets."""
    found = vector_cases(vectors)
    some = (*QUICK, "ml-dsa-87", "slh-dsa-sha2-128s", "sphincs-sha256-128s", "rainbow-i")
    cases = [case for name in STREAMED for case in found[name]]
    cases = cases if full else [case for name in some for case in sample(found[name], is_slow=True)]
    outcomes = [run_case(device_on("sim-m3"), line, vectors, stream=True) for line, *_ in cases]
    assert len(outcomes) == (643 if full else 16)
    assert [outcome for outcome in outcomes if outcome.failure] == []


@pytest.mark.parametrize(("accel", "is_used"), [("full", True), ("keccak", True), ("none", False)])
def test_the_zynq_uses_its_keccak_core_where_that_is_on(device_on, accel, is_used):
    zynq = device_on("sim-zynq", None if accel == "full" else accel)
    zynq.measure(trace=False)
    zynq.take_calls()
    verify(honest("falcon-512"), zynq)
    assert (sum(call.pl_cycles for call in zynq.take_calls()) > 0) == is_used


@pytest.mark.parametrize("on", ["host", "sim-m3"])
@pytest.mark.parametrize("name", ["ml-dsa-44", "falcon-512"])
def test_a_long_message_is_read_once_in_pieces(device_on, on, name):
    message = reference.noise(30_001)
    pieces = (message[i : i + 7000] for i in range(0, len(message), 7000))
    verify(honest(name, message), device_on(on), pieces)


@pytest.mark.parametrize("name", ["ml-dsa-65", "slh-dsa-sha2-128f"])
def test_contexts_and_prehashing(name):
    sent = honest(name, framing=Framing(Form.PREHASH, b"boot", HASHES["shake128"]))
    verify(sent, None, MESSAGE, context=b"boot", hash="shake128")
    for options in ({"context": b"boot"}, {"hash": "shake128"}):
        with pytest.raises(InvalidSignature):
            verify(sent, None, MESSAGE, **options)


def test_external_mu():
    sent = honest("ml-dsa-44")
    key = PublicKey.from_public_bytes(sent.name, sent.key)
    key.verify_mu(sent.signature, key.mu(MESSAGE), stream=True)
    with pytest.raises(InvalidSignature):
        key.verify_mu(sent.signature, key.mu(b""), stream=True)
    with pytest.raises(ValueError, match="63 bytes"):
        key.verify_mu(sent.signature, bytes(63), stream=True)
    with pytest.raises(ValueError, match="external mu does not apply"):
        PublicKey.from_public_bytes("dilithium2", sent.key).verify_mu(sent.signature, bytes(64))


def test_the_same_bytes_are_not_the_same_key_in_another_scheme():
    key = honest("ml-dsa-44").key
    keys = [PublicKey.from_public_bytes(name, key) for name in ("ml-dsa-44", "dilithium2")]
    assert keys[0] != keys[1] == PublicKey.from_public_bytes("dilithium2", key)


@pytest.mark.parametrize("on", ["host", "sim-m3"])
def test_the_service_keeps_errors_for_the_verdict(device_on, on):
    device, sent = device_on(on), honest("falcon-512")

    def verdict(wire, key_hash=sent.key_hash):
        lengths = len(sent.message), len(sent.signature)
        stream = Verification(device, sent.name, key_hash, Framing(), *lengths)
        stream.take([wire], 1)
        return stream.finish()

    with device.turn():
        assert verdict(sent.wire()[:-1]) == lib.ZQSIG_STREAM_SHORT
        assert verdict(sent.wire() + b"\0") == lib.ZQSIG_STREAM_SURPLUS
        assert verdict(sent.wire(), bytes(32)) == lib.ZQSIG_WRONG_KEY
        assert verdict(sent.wire()) == lib.ZQSIG_OK
        with pytest.raises(DeviceError, match="leaves that out"):
            Verification(device, "falcon-256", sent.key_hash, Framing(), 0, 0)


def test_streams_and_a_prepared_key_take_turns():
    key = zqsig.PrivateKey.from_seed_bytes("ml-dsa-44", reference.SEED)
    with zqsig.open_device(variant="prepared") as device:
        first = key.sign(MESSAGE, deterministic=True, device=device)
        with device.turn():
            Verification(device, "falcon-512", bytes(32), Framing(), 0, 666)
        assert key.sign(MESSAGE, deterministic=True, device=device) == first


@pytest.mark.parametrize(
    "want", [(4, 0, 1), (1, 0, 0), (1, 0, 898), (1, 0, 897), (3, 0, 1)], ids=str
)
def test_a_board_that_wants_nonsense_or_never_stops_is_a_fault(monkeypatch, want):
    reply = bytes([lib.ZQSIG_OK, want[0]]) + number(want[1], 8) + number(want[2], 8)
    parse = requests.read_want
    monkeypatch.setattr(requests, "read_want", lambda _: parse(Reply(reply)))
    with pytest.raises(DeviceError, match="wants"):
        verify(honest("falcon-512"), None)


@pytest.mark.parametrize("on", ["host", "sim-m3"])
def test_sha256_pads_every_length(device_on, on):
    """Rainbow hashes the message as the streams do; the hash requests share only its blocks."""
    for length in (55, 56, 63, 64, 119):
        message = reference.noise(length)
        assert device_on(on).digest(HASHES["sha256"], [message]) == hashlib.sha256(message).digest()
        verify(honest("rainbow-i", message), device_on("host"))
