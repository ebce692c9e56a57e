import numpy as np
import pytest

from scripts.tables.mldsa import Q
from tests.armv7m.machine import unaligned
from tests.armv7m.rings import convolve, extremes


def packed(values, bits):
    number = sum(int(value) << (bits * i) for i, value in enumerate(values))
    return number.to_bytes(bits * len(values) // 8, "little")


@pytest.mark.parametrize(
    ("room", "offered"), [(0, 8), (9, 0), (3, 56), (4, 4), (45, 56), (256, 280), (60, 56)]
)
@pytest.mark.parametrize("edge_share", [0, 0.3])
def test_only_candidates_below_q_are_kept(byte_core, chance, room, offered, edge_share):
    edges = chance.choice([Q - 1, Q, 2**23 - 1, 0], offered)
    candidates = np.where(
        chance.random(offered) < edge_share, edges, chance.integers(0, Q, offered)
    )
    data = unaligned(packed(candidates | chance.integers(0, 2, offered) << 23, 24), room % 4)
    out = np.zeros(room, np.int32)
    kept = byte_core.zq_mldsa_keep_uniform(out, room, data, len(data))
    assert list(out[:kept]) == list(candidates[candidates < Q][:room])


@pytest.mark.parametrize("bits", [13, 18, 20])
def test_packing_and_unpacking(byte_core, chance, bits):
    top = 2 ** (bits - 1)
    cases = extremes(chance, 1 - top, top)
    for offset, a in enumerate([*cases[:3], cases[-1]]):
        data, back = unaligned(chance.bytes(32 * bits), offset), np.zeros(256, np.int32)
        byte_core.call(f"zq_mldsa_pack_{bits}", data, a)
        assert data.tobytes() == packed(top - a, bits)
        byte_core.call(f"zq_mldsa_unpack_{bits}", back, data)
        assert np.array_equal(back, a)


@pytest.mark.parametrize(("values", "bits"), [(44, 6), (16, 4)])
def test_decompose_on_both_sides_of_every_step(byte_core, chance, values, bits):
    """The high part never falls as r rises, so its steps settle every r."""
    step = (Q - 1) // values
    edges = [r for k in range(values) for r in (k * step + step // 2, k * step + step // 2 + 1)]
    for offset in range(4):
        w = chance.permutation([0, Q - 1, *edges, *chance.integers(0, Q, 254 - len(edges))]).astype(
            np.int32
        )
        high = (w + step // 2 - 1) // step
        low = w - high * step - (high == values)
        w1 = unaligned(chance.bytes(32 * bits), offset)
        byte_core.call(f"zq_mldsa_decompose_{values}", w1, w)
        assert w1.tobytes() == packed(high % values, bits)
        assert np.array_equal(w, low)


@pytest.mark.parametrize(
    ("name", "sign"), [("exceeds", 0), ("add_exceeds", 1), ("subtract_exceeds", -1)]
)
def test_one_coefficient_at_the_bound_exceeds_it(core, chance, name, sign):
    bound = 95154
    culprits = [(0, 0), *((i * 73 % 256, (-1) ** i * bound) for i in range(8)), (255, 1 - 2**30)]
    for place, value in culprits:
        result = chance.choice([1 - bound, bound - 1, 0], 256).astype(np.int32)
        result[place] = value
        b = chance.integers(-196, 197, 256, np.int32)
        a = result - sign * b
        assert core.call(f"zq_mldsa_{name}", a, bound, b) == (-1 if value else 0)
        assert np.array_equal(a, result)


def challenges(chance, tau):
    """As zq_sparse_challenge, and as a polynomial."""
    anywhere = [0, 255, *chance.permutation(np.arange(1, 255))[: tau - 2]]
    for negatives, places in (
        (0, range(tau)),
        (tau, range(tau)),
        (1, anywhere),
        (tau // 2 + 2, anywhere),
    ):
        c = np.zeros(256, np.int64)
        c[places] = [-1] * negatives + [1] * (tau - negatives)
        yield np.array([tau, negatives, *places, *[0] * (60 - tau)], np.uint8), c


@pytest.mark.parametrize(("tau", "eta", "bits"), [(39, 2, 3), (49, 4, 4), (60, 2, 3)])
def test_products_with_a_secret_are_exact(byte_core, chance, tau, eta, bits):
    secrets = extremes(chance, -eta, eta)
    for offset, (sparse, c) in enumerate(challenges(chance, tau)):
        for s in (secrets[0], secrets[-1]):
            out, data = np.zeros(256, np.int32), unaligned(packed(eta - s, bits), offset)
            byte_core.zq_mldsa_times_secret(out, sparse, data, eta, np.zeros(320, np.uint32))
            assert np.array_equal(out, convolve(c, s))


def test_wide_products_are_exact(core, chance):
    factors = extremes(chance, 1 - 2**25, 2**25 - 1)
    for sparse, c in challenges(chance, 60):
        for t in (factors[0], factors[-1]):
            out = np.zeros(256, np.int32)
            core.zq_mldsa_times_wide(out, sparse, np.tile(t, 2))
            assert np.array_equal(out, convolve(c, t))
