import numpy as np
import pytest

from tests.armv7m.rings import evaluate, extremes

Q = 12289
SIZES = pytest.mark.parametrize(("n", "root", "bound"), [(512, 49, 2.01), (1024, 7, 2.51)])


@SIZES
def test_the_transform_is_right_and_within_its_bound(core, chance, n, root, bound):
    for a in extremes(chance, -Q, Q, n, np.int16):
        expected = evaluate(a, root, Q)
        core.call(f"zq_ntt12289_forward_{n}", a)
        assert np.array_equal(a % Q, expected)
        assert abs(a.astype(int)).max() < bound * Q


@SIZES
def test_the_inverse_is_right_and_fully_reduced(core, chance, n, root, bound):
    for a in [*extremes(chance, -Q, Q, n, np.int16), np.zeros(n, np.int16)]:
        expected = a % Q
        core.call(f"zq_ntt12289_inverse_{n}", a)
        assert np.array_equal(evaluate(a, root, Q), expected)
        assert 0 <= a.min() <= a.max() < Q


def test_any_two_values_multiply(core, chance):
    edges = [-(2**15), 2**15 - 1, -Q, Q, Q // 2, Q // 2 + 1, -1, 0]
    a, b = chance.integers(-(2**15), 2**15, (2, 4096), np.int16)
    a[:64], b[:64] = np.repeat(edges, 8), np.tile(edges, 8)
    expected = a.astype(int) * b % Q
    core.zq_ntt12289_multiply(a, b, len(a))
    assert np.array_equal(a, expected)


def test_a_ring_product_agrees_with_portable_c(core, chance):
    tuned, portable = (
        np.array([0, 0, accel, 0], np.int32) for accel in (0, core.zqsig_accel_portable())
    )
    cases = extremes(chance, 1 - Q, Q - 1, 512, np.int16)
    for a, b in zip(cases[::3], cases[::-3], strict=True):
        expected = a.copy()
        core.zq_bliss_ring_product(portable, expected, b)
        assert "zq_ntt12289_multiply" not in core.region.profile
        core.zq_bliss_ring_product(tuned, a, b)
        assert "zq_ntt12289_multiply" in core.region.profile
        assert np.array_equal(a, expected)
