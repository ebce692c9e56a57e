"""Each step, in plain C and in AVX2, against the model: at its extremes, or on every input."""

import hashlib

import numpy as np
import pytest

from scripts.tables.glp import A_VALUES
from tests.glp import model
from tests.glp.model import HALF, STEP, A, K, L, N, P

RNG_SEED = 1
EVERY_LANE = [*range(32), *range(37, N, 31), N - 1]


def narrow(values):
    return np.array(values, np.int16)


def wide(values):
    return np.array(values, np.int32)


def rotations(f):
    return np.concatenate([-f, f, -f])


def starts(c):
    (places,) = np.nonzero(c)
    return (np.where(c[places] > 0, N, 2 * N) - places).astype(np.uint16)


def test_the_constant_is_the_published_one():
    packed = b"".join(value.to_bytes(3, "big") for value in A_VALUES)
    assert hashlib.sha256(packed).hexdigest().startswith("aa6095f3446119e40279484bfe52ab8b")
    assert list(A[:3]) == [5116440, 1300303, 1065012]


def test_the_product_is_exact_and_within_its_bound(step):
    rng, signs = np.random.default_rng(RNG_SEED), np.sign(model.centre(A))
    inputs = [np.full(N, value) for value in (0, 1, 32767, -32768)]
    inputs += [np.where(np.arange(N) >> bit & 1, -32768, 32767) for bit in range(9)]
    inputs += [32767 * signs, -32767 * signs[::-1], *np.eye(N, dtype=int)[[0, 1, N - 1]]]
    inputs += [*rng.choice([-32768, 32767], (100, N)), *rng.integers(-K, K + 1, (100, N))]
    out = wide(np.zeros(N))
    for f in inputs:
        step("multiply", out, narrow(f))
        assert np.array_equal(out % P, model.times(A, f) % P)
        assert abs(out).max() < 26 * P


def test_every_value_has_its_high_part_in_any_representative(step):
    values = np.resize(np.arange(-HALF, HALF + 1), (-(-P // N), N))
    multiples = np.resize([0, 1, -1, 63, -63, 17, -40], values.shape)
    addend = narrow(np.resize([K, -K, 0], N))
    u, high = wide(values + multiples * P - addend), np.zeros(values.shape, np.uint8)
    for row, out in zip(u, high, strict=True):
        step("add_and_round", out, row, addend)
    assert np.array_equal(u, values + multiples * P)
    assert np.array_equal(high, ((values + L) // STEP).astype(np.uint8))


def test_codes_change_exactly_at_each_boundary_and_restore_the_high_part(step):
    edges = [sign * edge for sign in (1, -1) for edge in (HALF, HALF - L)]
    edges += [high * STEP + low for high in (-128, -127, -1, 0, 1, 127, 128) for low in (-L, 0, L)]
    pairs = [
        (model.centre(edge + nudge), z2)
        for edge in edges
        for nudge in range(-2, 3)
        for z2 in (-L, 1 - L, -2, -1, 0, 1, 2, L - 1, L)
    ]
    xs, z2s = (np.resize(column, (5, N)) for column in np.array(pairs).T)
    assert xs.size >= len(pairs)
    codes, expanded, seen = np.full(N // 4, 0xFF, np.uint8), narrow(np.zeros(N)), set()
    for x, z2, multiple in zip(xs, z2s, (0, 25, -25, 1, -1), strict=True):
        u = x + z2 + multiple * P
        step("compress", codes, wide(u), narrow(z2))
        found = model.unpack_pairs(codes)
        assert np.array_equal(found, model.codes_for(u, z2))
        step("expand_codes", expanded, codes)
        assert np.array_equal(expanded, np.array([0, L, -L, 0])[found])
        assert np.array_equal(model.high(x + np.where(found == 3, z2, expanded)), model.high(u))
        seen.update(found)
    assert seen == {0, 1, 2, 3}


@pytest.mark.parametrize("sign", [1, -1])
def test_a_response_is_bounded_exactly_in_every_lane(step, sign):
    """All 32 terms add up in the upper coefficients."""
    s, c = np.full(N, sign), model.challenge(bytes(20))
    table, product = (1 + rotations(s)).astype(np.uint8), model.times(s, c)
    assert product[-1] == 32 * sign
    for place in EVERY_LANE:
        for size in (L, L + 1):
            z = np.zeros(N, int)
            z[place] = sign * size
            y = narrow(z - product)
            assert bool(step("respond", y, table, starts(c))) == (size > L)
            assert np.array_equal(y, z)


def test_the_product_with_the_largest_key_is_exact(step):
    rng = np.random.default_rng(RNG_SEED)
    for digest in (bytes(20), b"\xff" * 20, rng.bytes(20)):
        for t in (np.full(N, P - 1), rng.integers(0, P, N)):
            c, table = model.challenge(digest), wide(np.zeros(3 * N))
            assert not step("unpack_public", table, model.pack_public(t))
            before = rng.choice([-26 * P, 26 * P], N)
            u = wide(before)
            step("subtract_product", u, table, starts(c))
            assert np.array_equal(u, before - model.times(t, c))


def test_a_public_key_is_packed_from_any_representative(step):
    t = np.resize([0, 1, P - 1, P - 2, HALF, 2**22, 0x010203], N)
    out, addend = np.zeros(3 * N, np.uint8), narrow(np.resize([1, 0, -1], N))
    for multiple in range(-63, 64):
        step("pack_public", out, wide(t + multiple * P - addend), addend)
        assert out.tobytes() == model.pack_public(t)


def test_the_stream_is_chacha20(step):
    key, words = bytes(range(32)), np.zeros(N, "<u4")
    for number in (0, 1, 2047, 2**32 - 1):
        step("stream", words, key, number)
        assert words.tobytes() == model.stream(key, number)


def test_every_half_word_gives_its_coefficient_or_is_discarded(step):
    key = np.full(256, 0xFF, np.uint8)
    for halves in np.resize(np.arange(0xFFFF, dtype="<u2"), (64, 2 * N)):
        assert not step("draw_secret", key, halves)
        assert key.tobytes() == model.pack_pairs(halves % 3)
    for place in [*EVERY_LANE, 2 * N - 1]:
        halves = np.zeros(2 * N, "<u2")
        halves[place] = 0xFFFF
        assert step("draw_secret", key, halves)


def test_a_word_gives_its_mask_or_is_discarded(step):
    limit, parts = 4294967292, (0, 1, 2, 3, 0x3FFF, 0x4000, 0x7FFB, 0x7FFE, 0x7FFF)
    assert limit % (2 * K + 1) == 0
    words = [a | b << 15 | c << 30 for a in parts for b in parts for c in range(4)]
    words = np.resize(np.array([word for word in words if word < limit], "<u4"), N)
    y = narrow(np.zeros(N))
    assert not step("draw_mask", y, words)
    assert np.array_equal(y, words.astype(int) % (2 * K + 1) - K)
    assert (y.min(), y.max(), words.max()) == (-K, K, limit - 1)
    for place in EVERY_LANE:
        spoilt = words.copy()
        spoilt[place] = limit + place % 4
        assert step("draw_mask", y, spoilt)


def test_the_digest_is_sha512_at_every_length_of_the_tail(step):
    data, out = np.random.default_rng(RNG_SEED).bytes(1000), np.zeros(64, np.uint8)
    for head in (data[:384], data[:512]):
        for length in range(400):
            step("digest", out, 64, head, len(head), data[600:], length)
            assert out.tobytes() == hashlib.sha512(head + data[600 : 600 + length]).digest()
