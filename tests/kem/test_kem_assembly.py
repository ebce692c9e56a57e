"""The Cortex-M routines at the ends of their ranges. tests/armv7m has those mod 12289."""

import numpy as np
import pytest

from scripts.armv7m.kem_packing import WIDTHS
from tests.armv7m.machine import unaligned
from tests.armv7m.rings import extremes
from tests.kem.model import MlKem, pack, transforms, unpack

Q = MlKem.q
HALF = Q // 2
TRANSFORM_BOUND = Q + 7 * HALF


def steered(sign):
    """An input whose first output gains q / 2 in every layer."""
    a = np.zeros(256, np.int16)
    a[0] = sign * Q
    for layer in range(7):
        twiddle = int(transforms(17, Q, 128)[0][0, 64 >> layer])
        a[128 >> layer] = sign * HALF * pow(twiddle, -1, Q) % Q
    return a


def test_the_transform_is_right_up_to_its_bound(core, chance):
    largest = 0
    for a in [*extremes(chance, -Q, Q, dtype=np.int16), steered(1), steered(-1)]:
        expected = MlKem.ntt(a)
        core.zq_mlkem_armv7m_ntt(a)
        assert np.array_equal(a % Q, expected)
        largest = max(largest, abs(a.astype(int)).max())
    assert largest == TRANSFORM_BOUND


def test_the_inverse_takes_the_largest_sums(core, chance):
    for a in [*extremes(chance, -4 * HALF, 4 * HALF, dtype=np.int16), np.zeros(256, np.int16)]:
        expected = MlKem.inverse_ntt(a) * -(2**32) % Q
        core.zq_mlkem_armv7m_inverse_ntt(a)
        assert np.array_equal(a, expected)


def test_a_product_of_the_largest_values_is_exact_and_centred(core, chance):
    keys = extremes(chance, 0, 4095, dtype=np.int16)
    secrets = extremes(chance, -TRANSFORM_BOUND, TRANSFORM_BOUND, dtype=np.int16)
    for a, b in [*((keys[0], b) for b in secrets[:4]), *zip(keys[2:], secrets[2:], strict=True)]:
        total = chance.choice([-3 * HALF, 3 * HALF], 256).astype(np.int16)
        expected = total + (MlKem.product(a, b) * pow(-(2**32), -1, Q) + HALF) % Q - HALF
        core.zq_mlkem_armv7m_multiply_add(total, a, b)
        assert np.array_equal(total, expected)


def test_the_sampler_keeps_just_what_is_below_q(byte_core, chance):
    edges = chance.choice([0, Q - 1, Q, 4095], 112)
    blocks = [edges, edges, np.full(112, Q), np.full(112, Q - 1), chance.integers(0, 4096, 112)]
    for offset, (block, wanted) in enumerate(zip(blocks, (256, 16, 1, 1, 256), strict=True)):
        out, kept = np.zeros(wanted + 7, np.int16), block[block < Q]
        given = unaligned(pack(block, 12), offset)
        count = byte_core.zq_mlkem_armv7m_keep_uniform(out, wanted, given)
        assert min(wanted, len(kept)) <= count <= len(kept)
        assert np.array_equal(out[:count], kept[:count])


@pytest.mark.parametrize("bits", WIDTHS)
def test_packing_at_any_alignment(byte_core, chance, bits):
    for offset in (0, 1 + bits % 3):
        data = chance.bytes(8 * bits) + b"\xff" * 4 * bits
        values, out = np.zeros(96, np.int16), unaligned(bytes(len(data)), offset)
        byte_core.call(f"zq_kem_unpack_{bits}", values, unaligned(data, offset), 96)
        assert np.array_equal(values, unpack(data, bits))
        byte_core.call(f"zq_kem_pack_{bits}", out, values, 96)
        assert out.tobytes() == data
