"""Keys and signatures are the model's, byte for byte, on every path."""

import hashlib
import statistics

import pytest

import zqsig
from tests.glp import model
from zqsig.core.messages import Framing
from zqsig.schemes import SCHEMES

GLP = SCHEMES["glp-i"]
KEYS, _ = model.keygen(bytes(32))
PUBLIC, PRIVATE = KEYS
# Messages whose deterministic signatures take a rare turn.
SIX_EXCEPTIONS, SEVEN_EXCEPTIONS, DISCARDED_MASK = b"43", b"289", b"25257"


@pytest.fixture
def host(path):
    with zqsig.open_device("host", variant="portable" if path == "portable" else None) as device:
        yield device


def assert_signs_as_the_model(host, keys, message, random):
    signature, reasons = model.sign(keys[1], message, random)
    assert GLP.sign(host, keys[1], [message], Framing(), random) == (signature, len(reasons) + 1)
    assert GLP.verify(host, keys[0], [message], Framing(), signature)
    return signature, reasons


def test_keys_are_the_model_s(host):
    discarded = 0
    for number in range(200):
        seed = number.to_bytes(32, "little")
        keys, draws = model.keygen(seed)
        assert GLP.keygen(host, seed) == keys
        assert GLP.public_key(host, keys[1]) == keys[0]
        discarded += draws
    assert discarded > 0


def test_signatures_are_the_model_s(host):
    reasons = set()
    for length in (0, 1, 59, 111, 112, 127, 128, 129, 240, 1000):
        given = hashlib.shake_256(str(length).encode()).digest(64 + length)
        keys, _ = model.keygen(given[:32])
        reasons.update(assert_signs_as_the_model(host, keys, given[64:], given[32:64])[1])
    assert reasons >= {"z1", "z2"}


@pytest.mark.parametrize("byte", [0x01, 0x55, 0xAA, 0x22])
def test_the_most_regular_keys_sign(host, byte):
    private_key = bytes([byte]) * 256
    keys = model.public_key(private_key), private_key
    assert GLP.public_key(host, private_key) == keys[0]
    assert_signs_as_the_model(host, keys, b"message", bytes(32))


def test_the_rare_turns_of_signing(host):
    signature, _ = assert_signs_as_the_model(host, KEYS, SIX_EXCEPTIONS, bytes(32))
    assert list(model.unpack_pairs(signature[1044:1172])).count(3) == 6
    assert "exceptions" in assert_signs_as_the_model(host, KEYS, SEVEN_EXCEPTIONS, bytes(32))[1]
    assert "mask" in assert_signs_as_the_model(host, KEYS, DISCARDED_MASK, bytes(32))[1]


def test_attempts_are_as_many_as_theory_says():
    with zqsig.open_device("host") as host:
        messages = (number.to_bytes(2, "little") for number in range(10_000))
        counts = [GLP.sign(host, PRIVATE, [m], Framing(), bytes(32)).attempts for m in messages]
    assert abs(statistics.fmean(counts) - GLP.mean_attempts) < 0.28  # four standard errors


def test_a_private_key_with_a_value_of_3_is_refused(host):
    for place in (*range(32), 511, 512, 777, 1023):
        values = model.unpack_pairs(PRIVATE)
        values[place] = 3
        key = model.pack_pairs(values)
        with pytest.raises(zqsig.InvalidKey, match="out of range"):
            GLP.public_key(host, key)
        with pytest.raises(zqsig.InvalidKey):
            GLP.sign(host, key, [b""], Framing(), bytes(32))
