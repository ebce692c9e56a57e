import numpy as np
import pytest

from scripts.tables.mldsa import ZETA, Q
from tests.armv7m.rings import evaluate, extremes

NTT_BOUND = Q // 4 * 21
OVER_2_32 = pow(2, -32, Q)
FORMS = pytest.mark.parametrize("form", ["", "_public"])


@FORMS
def test_the_transform_is_right_and_within_its_bound(core, chance, form):
    for a in extremes(chance, -Q, Q):
        expected = evaluate(a, ZETA, Q)
        core.call(f"zq_mldsa_ntt{form}", a)
        assert np.array_equal(a % Q, expected)
        assert abs(a).max() < NTT_BOUND


@FORMS
def test_the_inverse_is_right_and_fully_reduced(core, chance, form):
    for a in [*extremes(chance, 1 - Q, Q - 1), np.zeros(256, np.int32)]:
        expected = a.astype(np.int64) * 2**32 % Q
        core.call(f"zq_mldsa_inverse_ntt{form}", a)
        assert np.array_equal(evaluate(a, ZETA, Q), expected)
        assert 0 <= a.min() <= a.max() < Q


@FORMS
@pytest.mark.parametrize("count", range(1, 9))
def test_a_dot_product_is_right_and_may_replace_a_factor(core, chance, form, count):
    most = NTT_BOUND - 1
    all_low_bits = (most & -(1 << 14)) - 1
    edges = [most, -most, all_low_bits, -all_low_bits - 2, 0, -1]
    a, b = chance.integers(-most, most + 1, (2, count, 256), np.int32)
    a[:, :36], b[:, :36] = np.repeat(edges, 6), np.tile(edges, 6)
    expected = (a.astype(np.int64) * b).sum(axis=0) % Q * OVER_2_32 % Q
    core.call(f"zq_mldsa_dot{form}", a, a, b, count)
    assert np.array_equal(a[0] % Q, expected)
    assert abs(a[0]).max() < Q


@FORMS
def test_a_ring_product_agrees_with_portable_c(core, chance, form):
    portable = core.zqsig_accel_portable()
    cases = extremes(chance, 1 - Q, Q - 1)
    for a, b in zip(cases[::4], cases[::-4], strict=True):
        expected = a.copy()
        core.zq_ring_ntt(portable, expected, 1)
        core.zq_ring_product(portable, expected, expected, b, 1)
        core.call(f"zq_mldsa_ntt{form}", a)
        core.call(f"zq_mldsa_dot{form}", a, a, b, 1)
        core.call(f"zq_mldsa_inverse_ntt{form}", a)
        assert np.array_equal(a, expected)
