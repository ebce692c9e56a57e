"""A case for each check of each verifier, which that check alone refuses."""

import numpy as np
import pytest

from tests.glp.model import L, N, P, fitted, pack_public
from zqsig.core.native import lib

OK, INVALID, BAD_KEY = lib.ZQSIG_OK, lib.ZQSIG_INVALID_SIGNATURE, lib.ZQSIG_BAD_KEY
MESSAGE = b"message"
ZERO_KEY = bytes(1536)
PLACES = [*range(16), *range(17, N, 29), N - 1]


@pytest.fixture
def verify(glp):
    """Zeros follow each buffer, so that reading beyond it changes nothing."""

    def call(signature, key=ZERO_KEY, message=MESSAGE, signature_bytes=1184, key_bytes=1536):
        padded = signature + bytes(1024), signature_bytes, key + bytes(8), key_bytes
        return lib.zqsig_glp_verify(glp, *padded, message, len(message))

    return call


@pytest.mark.parametrize("sign", [1, -1])
def test_z1_is_bounded_exactly(verify, sign):
    for place in PLACES:
        assert verify(fitted(MESSAGE, z1={place: sign * L})) == OK
        assert verify(fitted(MESSAGE, z1={place: sign * (L + 1)})) == INVALID
    assert verify(fitted(MESSAGE, z1={0: 32767 if sign > 0 else -32768})) == INVALID


@pytest.mark.parametrize("sign", [1, -1])
def test_each_exception_is_bounded_exactly(verify, sign):
    sound = {0: 1, 15: -2, 16: 3000, 255: -9000, 496: 12000, N - 1: -15000}
    for place in sound:
        assert verify(fitted(MESSAGE, exceptions=sound | {place: sign * L})) == OK
        assert verify(fitted(MESSAGE, exceptions=sound | {place: sign * (L + 1)})) == INVALID
    assert verify(fitted(MESSAGE, exceptions={0: 32767 if sign > 0 else -32768})) == INVALID


def test_there_are_at_most_six_exceptions(verify):
    for count in (*range(9), N):
        signature = fitted(MESSAGE, exceptions=dict.fromkeys(range(N - count, N), 0))
        assert verify(signature) == (OK if count <= 6 else INVALID)


def test_unused_slots_are_ignored(verify):
    signature = fitted(MESSAGE, exceptions={7: 5})
    assert verify(signature[:-10] + b"\x00\x80\xff\x7f\x01\x02\x03\x04\x05\x06") == OK


def test_every_bit_of_the_hash_is_compared(verify):
    signature = fitted(MESSAGE)
    assert verify(signature) == OK
    for bit in range(160):
        digest = int.from_bytes(signature[:20], "little") ^ 1 << bit
        assert verify(digest.to_bytes(20, "little") + signature[20:]) == INVALID


def test_the_message_the_codes_and_the_key_all_count(verify):
    signature = fitted(MESSAGE)
    for message in (b"", MESSAGE[:-1], MESSAGE + b"\0", b"Message"):
        assert verify(signature, message=message) == INVALID
    assert verify(signature[:1044] + bytes(140)) == INVALID
    assert verify(signature, pack_public([P // 2] + [0] * (N - 1))) == INVALID
    assert verify(bytes(1184)) == INVALID


def test_the_signature_has_one_length(verify):
    for length in (0, 1172, 1183, 1185):
        assert verify(fitted(MESSAGE), signature_bytes=length) == INVALID


def test_the_key_has_one_length(verify, glp):
    for length in (0, 1535, 1537):
        assert verify(fitted(MESSAGE), key_bytes=length) == BAD_KEY
        assert lib.zqsig_glp_check_public_key(glp, bytes(1537), length) == BAD_KEY


def test_each_value_of_the_key_is_below_p(verify, glp):
    signature = fitted(MESSAGE)
    for place in PLACES:
        for value in (P - 1, P, 2**23, 2 * P, 2**24 - 1):
            key = pack_public(np.eye(1, N, place, int)[0] * value)
            assert lib.zqsig_glp_check_public_key(glp, key, 1536) == (OK if value < P else BAD_KEY)
            assert value < P or verify(signature, key) == BAD_KEY
