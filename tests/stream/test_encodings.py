"""Signatures that are sound but for one thing, which no flipped bit would reach."""

from hashlib import shake_256
from itertools import count
from math import isqrt
from random import Random

import pytest
from dilithium_py.dilithium import Dilithium2

from tests.package import reference
from tests.stream.wire import MESSAGE, flipped, honest, sending
from zqsig.bench.specimens import falcon, hash_based
from zqsig.core.native import lib

OK, INVALID = lib.ZQSIG_OK, lib.ZQSIG_INVALID_SIGNATURE
NONCE = bytes(range(40))
PADDED_BYTES = {512: 666, 1024: 1280}


@pytest.mark.parametrize("name", reference.SETS)
def test_each_column_of_z_is_bounded_exactly(receive, name):
    forger = reference.Forger(name)

    def verdict(value, place):
        signature = forger.sign(MESSAGE, value, place) + forger.hint_bytes([], [0])
        return receive(sending(name, forger.public_key, signature)).verdict

    for column in range(forger.reference.l):
        place, sign = 256 * column + (255 if column % 2 else 0), (-1) ** column
        assert verdict(sign * (forger.bound - 1), place) == OK
        assert verdict(sign * forger.bound, place) == INVALID


@pytest.mark.parametrize("name", reference.SETS)
def test_hints_have_one_encoding(receive, name):
    forger = reference.Forger(name)
    omega = forger.reference.omega

    def verdict(hints, indices, totals):
        signature = forger.sign(MESSAGE, hints=hints) + forger.hint_bytes(indices, totals)
        return receive(sending(name, forger.public_key, signature)).verdict

    two = {(0, 3), (0, 9)}
    assert verdict(two, [3, 9], [2]) == OK
    assert verdict({(0, 3), (1, 3)}, [3, 3], [1, 2]) == OK
    assert verdict({(1, i) for i in range(omega)}, range(omega), [0, omega]) == OK
    for indices, totals in (
        ([9, 3], [2]),
        ([3, 9, 9], [3]),
        ([3, 9, 1], [2]),
        ([3, 9], [2, 1, 2]),
        ([3, 9], [2, omega + 1]),
        ([3, 9], [2, 255]),
    ):
        assert verdict(two, indices, totals) == INVALID


def test_both_ends_of_the_challenge_count(receive):
    forger = reference.Forger("ml-dsa-44")
    good = forger.sign(MESSAGE) + forger.hint_bytes([], [0])
    for signature, verdict in (
        (good, OK),
        (flipped(good, 0), INVALID),
        (flipped(good, 31), INVALID),
    ):
        assert receive(sending("ml-dsa-44", forger.public_key, signature)).verdict == verdict


def test_the_last_byte_of_the_root_counts(receive, monkeypatch):
    """The signer hashes the message under a root that is not quite its tree's."""
    hashes = hash_based._Hashes.of_message
    monkeypatch.setattr(
        hash_based._Hashes, "of_message", lambda h, r, root, m: hashes(h, r, flipped(root, -1), m)
    )
    key, signature = hash_based.make("sphincs-sha256-128f", Random(1), MESSAGE)
    assert receive(sending("sphincs-sha256-128f", flipped(key, -1), signature)).verdict == INVALID


# In Rainbow's specimen x[0] = 1. In GeMSS's x[3] = 1 in the last pass alone, and (3, 3) is bit 10
# of the last equation's 2,174 bytes.
@pytest.mark.parametrize(("name", "place", "bit"), [("rainbow-i", 31, 7), ("gemss-128", -2173, 2)])
def test_the_last_equation_counts(receive, name, place, bit):
    sent = honest(name)
    assert receive(sending(name, flipped(sent.key, place, bit), sent.signature)).verdict == INVALID


def test_dilithium_agrees_with_another_library(receive):
    ours = honest("dilithium2")
    assert Dilithium2.verify(ours.key, MESSAGE, ours.signature)
    key, private_key = Dilithium2.keygen()
    assert receive(sending("dilithium2", key, Dilithium2.sign(private_key, MESSAGE))).verdict == OK


def test_the_two_versions_of_a_scheme_do_not_mix(receive):
    for one, other in (("ml-dsa-44", "dilithium2"), ("slh-dsa-sha2-128f", "sphincs-sha256-128f")):
        for made, taken in ((one, other), (other, one)):
            sent = honest(made)
            assert receive(sending(taken, sent.key, sent.signature)).verdict == INVALID


def short_vector(n):
    """Half of its coefficients are 0, and its bits do not fill whole bytes."""
    chance = Random(n)
    while True:
        s2 = [0, *(chance.choice([0, chance.randint(-200, 200)]) for _ in range(n - 1))]
        if len(falcon.compressed(s2)) % 8 and falcon.fitted_key(b"", s2, s2):
            return s2


def falcon_sending(s1, s2):
    key = falcon.fitted_key(NONCE + MESSAGE, s1, s2)
    return sending(f"falcon-{len(s2)}", key, falcon.encode(NONCE, s2))


def with_norm(n, norm):
    s1 = []
    while norm:
        s1.append(min(isqrt(norm), falcon.Q // 2) * (-1) ** len(s1))
        norm -= s1[-1] ** 2
    return [0] * (n - len(s1)) + s1


@pytest.mark.parametrize("n", [512, 1024])
def test_falcons_norm_is_bounded_exactly_and_does_not_wrap(receive, n):
    s2, bound = short_vector(n), falcon.NORM_BOUND[n]
    for norm, verdict in ((bound, OK), (bound + 1, INVALID), (2**32 + bound // 2, INVALID)):
        s1 = with_norm(n, norm - sum(x * x for x in s2))
        assert receive(falcon_sending(s1, s2)).verdict == verdict


@pytest.mark.parametrize("n", [512, 1024])
def test_falcon_has_two_encodings_and_no_more(receive, n):
    s2 = short_vector(n)
    sent = falcon_sending([0] * n, s2)
    exact, padded = sent.signature, sent.signature.ljust(PADDED_BYTES[n], b"\0")
    assert len(exact) < len(padded) - 1
    assert [receive(sent.but(signature=each)).verdict for each in (exact, padded)] == [OK, OK]
    for wrong in (
        flipped(exact, 0),
        flipped(exact, 41, 7),  # minus zero
        flipped(exact, -1),  # a bit that is not used
        flipped(padded, len(exact)),
        flipped(padded, -1),
        exact + b"\0",
        padded[:-1],
        padded + b"\0",
        *(exact[:length] for length in (1, 41, 42, len(exact) - 1)),
        exact[:41].ljust(len(padded), b"\0"),  # a coefficient that never ends
    ):
        assert receive(sent.but(signature=wrong)).verdict == INVALID


@pytest.mark.parametrize(("value", "verdict"), [(2047, OK), (-2047, OK), (2048, INVALID)])
def test_a_falcon_coefficient_has_eleven_bits(receive, value, verdict):
    assert receive(falcon_sending([0] * 512, [value] + [0] * 511)).verdict == verdict


@pytest.mark.parametrize("n", [512, 1024])
def test_the_longest_falcon_signature_is_accepted(receive, n):
    wide = min(n, falcon.NORM_BOUND[n] // 256**2)
    sent = falcon_sending([0] * n, [256] * (wide - 1) + [257] + [128] * (n - wide))
    assert len(sent.signature) >= 41 + 11 * n // 8
    assert receive(sent).verdict == OK


@pytest.mark.parametrize("n", [512, 1024])
def test_a_trusted_falcon_key_must_be_well_formed(receive, n):
    sent = falcon_sending([0] * n, short_vector(n))
    bits = f"{int.from_bytes(sent.key[1:], 'big'):0{14 * n}b}"
    h = [int(bits[i : i + 14], 2) for i in range(0, len(bits), 14)]
    h[h.index(min(h))] += falcon.Q
    unreduced = sent.key[:1] + falcon.from_bits("".join(f"{x:014b}" for x in h))
    for key in (unreduced, flipped(sent.key, 0)):
        assert receive(sending(sent.name, key, sent.signature)).verdict == lib.ZQSIG_BAD_KEY
        assert receive(sent.but(key=key)).verdict == lib.ZQSIG_WRONG_KEY


@pytest.mark.parametrize(
    ("value", "verdict"), [(falcon.Q - 1, INVALID), (falcon.Q, lib.ZQSIG_BAD_KEY)]
)
def test_a_falcon_key_is_bounded_exactly(receive, value, verdict):
    key = b"\x09" + falcon.from_bits(f"{value:014b}".rjust(14 * 512, "0"))
    assert receive(sending("falcon-512", key, honest("falcon-512").signature)).verdict == verdict


@pytest.mark.parametrize("draw", [5 * falcon.Q - 1, 5 * falcon.Q])
def test_falcon_draws_exactly_below_five_q(receive, draw):
    def meets_it(nonce):
        return shake_256(nonce + MESSAGE).digest(1000).find(draw.to_bytes(2, "big")) in range(
            0, 1000, 2
        )

    nonce, s2 = next(filter(meets_it, (i.to_bytes(40, "big") for i in count()))), short_vector(512)
    key = falcon.fitted_key(nonce + MESSAGE, s2, s2)
    assert receive(sending("falcon-512", key, falcon.encode(nonce, s2))).verdict == OK


def test_a_falcon_point_that_is_left_unfinished_is_a_fault(receive):
    """The core sticks at its last block, whose draws are then all refused."""
    sent = honest("falcon-512")
    calls = receive(sent, core=1).core_calls
    assert receive(sent, core=4, first_bad_call=calls).verdict == lib.ZQSIG_ACCEL_FAULT


def test_a_dead_keccak_core_does_not_make_zero_a_falcon_signature(receive):
    sent = honest("falcon-512").but(signature=falcon.encode(NONCE, [0] * 512))
    assert receive(sent, core=3, first_bad_call=1).verdict == lib.ZQSIG_ACCEL_FAULT


@pytest.mark.parametrize("bit", range(2, 8))
def test_the_padding_of_a_gemss_signature_is_zero(receive, bit):
    sent = honest("gemss-128")
    assert receive(sent.but(signature=flipped(sent.signature, -1, bit))).verdict == INVALID
