"""Every device and setting against independent code. Nothing here needs outside vectors."""

import hashlib
from functools import cache

import pytest

from tests.package import reference
from tests.package.reference import SEED, Forger, framed, noise
from zqsig.core.algorithms import HASHES
from zqsig.core.messages import WHOLE_MESSAGE_BYTES, Form, Framing
from zqsig.schemes import SCHEMES

MESSAGE = b"a message"
PURE = Framing()

thorough = pytest.mark.thorough


def chopped(data, size):
    return (data[i : i + size] for i in range(0, len(data), size))


def test_keys_and_signatures_are_the_references(device):
    check_against_the_reference(device, "ml-dsa-44")


@thorough
@pytest.mark.parametrize("name", ["ml-dsa-65", "ml-dsa-87"])
def test_the_larger_sets(device, name):
    check_against_the_reference(device, name)


def check_against_the_reference(device, name):
    scheme, random, context = SCHEMES[name], noise(32), noise(255)
    public, private = reference.key_pair(name)
    assert scheme.keygen(device, SEED) == (public, private)

    framing = Framing(context=context)
    signed = scheme.sign(device, private, [MESSAGE], framing, random)
    assert signed.signature == reference.signature(name, private, framed(MESSAGE, context), random)
    assert signed.attempts >= 1
    assert scheme.verify(device, public, [MESSAGE], framing, signed.signature)
    assert not scheme.verify(device, public, [MESSAGE], PURE, signed.signature)
    assert not scheme.verify(device, public, [MESSAGE[:-1]], framing, signed.signature)


# With 2 bytes of framing, 1022 bytes are the most that the logic hashes itself.
@thorough
@pytest.mark.parametrize("length", [0, 1022, 1023, WHOLE_MESSAGE_BYTES, WHOLE_MESSAGE_BYTES + 1])
def test_messages_either_side_of_each_change_of_route(device, length):
    scheme, message = SCHEMES["ml-dsa-44"], noise(length)
    public, private = reference.key_pair(scheme.name)
    expected = reference.signature(scheme.name, private, framed(message))
    assert scheme.sign(device, private, chopped(message, 997), PURE, bytes(32))[0] == expected
    assert scheme.verify(device, public, [b"", message, b""], PURE, expected)


@thorough
def test_pre_hash_internal_and_mu_forms(device):
    scheme = SCHEMES["ml-dsa-44"]
    public, private = reference.key_pair(scheme.name)
    m_prime = framed(MESSAGE, b"boot", "sha3-384")
    expected = reference.signature(scheme.name, private, m_prime)
    for data, framing in [
        (MESSAGE, Framing(Form.PREHASH, b"boot", HASHES["sha3-384"])),
        (m_prime, Framing(Form.INTERNAL)),
        (reference.digest("shake256", private[64:128] + m_prime), Framing(Form.MU)),
    ]:
        assert scheme.sign(device, private, [data], framing, bytes(32)).signature == expected
        assert scheme.verify(device, public, [data], framing, expected)


def test_hashes_are_hashlibs(device):
    data = noise(1000)
    for name, function in HASHES.items():
        assert device.digest(function, chopped(data, 333)) == reference.digest(name, data)
    assert device.digest(HASHES["shake128"], [], 9000) == hashlib.shake_128().digest(9000)
    assert device.digest(HASHES["shake256"], [data], 0) == b""


@cache
def crafted(name):
    """The public key, and for each case (its name, the signature, whether it is valid)."""
    forger = Forger(name)
    ref = forger.reference
    no_hints = forger.hint_bytes([], [0])
    cases = [
        (f"z = {z}", forger.sign(MESSAGE, z, place) + no_hints, abs(z) < forger.bound)
        for sign, place in ((1, 0), (-1, 256 * ref.l - 1))
        for z in (sign * (forger.bound - 1), sign * forger.bound)
    ]

    most = forger.sign(MESSAGE, hints={(0, i) for i in range(ref.omega)})
    few = forger.sign(MESSAGE, hints={(0, 0), (0, 255), (1, 255)})
    first_row = forger.sign(MESSAGE, hints={(0, 0), (0, 255)})
    cases += [
        (case, head + forger.hint_bytes(indices, totals), valid)
        for case, head, indices, totals, valid in [
            ("omega hints", most, range(ref.omega), [ref.omega], True),
            ("a total past omega", most, range(ref.omega), [ref.omega + 1], False),
            ("an index in two rows", few, [0, 255, 255], [2, 3], True),
            ("a repeated index", few, [0, 0, 255, 255], [3, 4], False),
            ("swapped indices", few, [255, 0, 255], [2, 3], False),
            ("padding", few, [0, 255, 255, *bytes(ref.omega - 4), 1], [2, 3], False),
            ("one row", first_row, [0, 255], [2], True),
            ("a falling total", first_row, [0, 255], [2] * (ref.k - 1) + [1], False),
        ]
    ]
    good = cases[0][1]
    last = ref.c_tilde_bytes - 1
    cases += [
        ("empty", b"", False),
        ("short", good[:-1], False),
        ("long", good + b"\0", False),
        ("all zero", bytes(len(good)), False),
        ("end of the challenge", good[:last] + bytes([good[last] ^ 128]) + good[last + 1 :], False),
    ]
    return forger.public_key, cases


@thorough
@pytest.mark.parametrize("name", reference.SETS)
def test_each_check_of_the_verifier_at_its_boundary(device, name):
    public, cases = crafted(name)
    assert len(cases) == 17
    verdicts = {
        case: SCHEMES[name].verify(device, public, [MESSAGE], PURE, s) for case, s, _ in cases
    }
    assert verdicts == {case: valid for case, _, valid in cases}


@thorough
@pytest.mark.parametrize(
    ("rows", "message"),
    [pytest.param(1, b"24", id="c t0 too large"), pytest.param(3, b"58", id="too many hints")],
)
def test_the_rare_rejections(device, rows, message):
    """A t0 at its extremes provokes them. Without that one test, each signature would differ."""
    scheme = SCHEMES["ml-dsa-44"]
    fields = [8191 * (byte & 1) for byte in noise(256 * rows)] + [4096] * 256 * (4 - rows)
    private = reference.key_pair(scheme.name)[1][: -4 * 416] + reference.pack(fields, 13)
    expected = reference.signature(scheme.name, private, framed(message))
    assert scheme.sign(device, private, [message], PURE, bytes(32)).signature == expected
