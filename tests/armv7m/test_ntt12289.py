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
