"""The second layer: the samplers and the rejection step, on chosen bytes at every threshold."""

from ctypes import c_size_t, c_void_p

import numpy as np
import pytest

from scripts.bliss import divergence, samplers
from tests.bliss import model
from tests.bliss.native import SAMPLERS, Bliss

each_level = pytest.mark.parametrize("chosen", model.SETS[:3], ids=str)


def fields(*pairs):
    """Bytes that give each (value, bits) in turn to a reader that takes the lowest bit first."""
    bits = "".join(f"{value:0{width}b}"[::-1] for value, width in pairs if width)
    return int(bits[::-1], 2).to_bytes((len(bits) + 7) // 8, "little")


@each_level
def test_constant_time(library, chosen, rng):
    edges = [*samplers.constant_time(chosen.level), *(2**bit for bit in range(79))]
    values = [0, 2**79 - 1, *(edge + step for edge in edges for step in (-1, 0, 1))]
    draws = [(r | sign << 79).to_bytes(10, "little") for r in values for sign in (0, 1)]
    data = b"".join(draw + rng.bytes(20) + draw for draw in draws)
    samples = np.zeros(2 * len(draws), np.int16)
    table = c_void_p(Bliss(library, chosen).library.zq_gauss_table_of(chosen.index))
    library.zq_gauss_samples(table, samples.ctypes, data, c_size_t(len(samples)))
    assert len(samples) > 2900
    assert (samples == model.samples_of(chosen.level, data)).all()


@each_level
def test_cdt(library, chosen):
    bliss, entries = Bliss(library, chosen, "cdt"), samplers.guided(chosen.level)
    edges = [*entries, *(byte << 128 for byte in range(1, 256))]
    values = [0, 2**136 - 1, *(edge + step for edge in edges for step in (-1, 0, 1))]
    assert len(values) > 1500
    for r in values:
        # The first draw is 0, and the byte after it holds both signs.
        found = bliss.sample_from(b"\xff\x02" + r.to_bytes(17, "big"))
        assert found == -chosen.level.published_multiplier * sum(r < entry for entry in entries)


@each_level
def test_knuth_yao_at_every_leaf(library, chosen):
    bliss, rows = Bliss(library, chosen, "knuth-yao"), samplers.knuth_yao(chosen.level)
    leaves, path = [], 0
    for depth in range(1, 129):
        path *= 2
        for row in (i for i, mass in enumerate(rows) if mass >> (128 - depth) & 1):
            leaves.append((row, (int(f"{path:0{depth}b}"[::-1], 2), depth)))
            path += 1
    assert len(leaves) > 10000
    for (x1, first), (x2, second) in zip(leaves, reversed(leaves), strict=True):
        found = bliss.sample_from(fields(first, (1, 1), second, (0, 1)))
        assert found == -x1 + chosen.level.published_multiplier * x2
    restart = (2**128 - 1, 128)
    assert bliss.sample_from(fields(restart)) == bliss.sample_from(b"")


def digits(uniform, limit):
    """The bytes of a uniform number that a comparison with `limit` reads, as fields."""
    undecided = max((uniform ^ limit).bit_length() - 1, 0) // 8
    return [(byte, 8) for byte in uniform.to_bytes(16, "big")[: 16 - undecided]]


@each_level
def test_bernoulli(library, chosen):
    bliss, k = Bliss(library, chosen, "bernoulli"), chosen.level.k
    powers = samplers.powers(chosen.level)[: samplers.bernoulli_rows(chosen.level)]
    met = set()
    for x, y in ((x, y) for x in range(12) for y in (1, 2, 8, 77, 100, 171, k - 1)):
        start = [*((1, 1 + 2 * i) for i in range(x)), (0, 1), (y, (k - 1).bit_length())]
        rows = [row for row in reversed(range(len(powers))) if y * (y + 2 * k * x) >> row & 1]
        below = [field for row in rows for field in digits(powers[row] - 1, powers[row])]
        assert bliss.sample_from(fields(*start, *below)) == k * x + y
        for row in rows:
            assert bliss.sample_from(fields(*start, *digits(powers[row], powers[row]))) == 0
            start += digits(powers[row] - 1, powers[row])
        met.update(rows)
    assert met >= set(range(len(powers))) - {1}  # for an even k, the exponent is a square mod 4


@each_level
@pytest.mark.parametrize("size", samplers.ZIGGURAT_SIZES)
def test_ziggurat_in_every_rectangle(library, chosen, size):
    bliss, stack = Bliss(library, chosen, f"ziggurat-{size}"), samplers.ziggurat(chosen.level, size)

    def sample(i, x, uniform):
        start = fields((i - 1, size.bit_length() - 1), (x, stack.widths[i].bit_length()))
        return abs(bliss.sample_from(start + uniform.to_bytes(16, "big")))

    met = 0
    for i in range(1, size + 1):
        inner, outer = stack.widths[i - 1], stack.widths[i]
        assert i == 1 or sample(i, inner, 2**128 - 1) == inner
        for x in {inner + 1, outer} if inner < outer else ():
            room = divergence.ziggurat_curve(chosen.level, x) - stack.heights[i]
            limit = -(-room * 2**128 // (stack.heights[i - 1] - stack.heights[i]))
            assert (sample(i, x, limit - 1), sample(i, x, limit)) == (x, 0)
            met += 1
    assert met > size


@pytest.mark.parametrize("sampler", SAMPLERS[1:])
def test_a_sampler_ends_on_the_zeros_that_follow_an_error(library, sampler):
    assert abs(Bliss(library, model.SETS[2], sampler).sample_from(b"")) < 4096


@pytest.mark.parametrize("chosen", model.SETS, ids=str)
def test_the_rejection_step_errs_as_little_as_the_argument_assumes(library, chosen, rng):
    bliss, bound = Bliss(library, chosen), chosen.shift_bound
    sizes = [0, 1, chosen.level.k**2 // 2, 2**24 - 1, *(2 ** rng.uniform(0, 22, 150)).astype(int)]
    for size in map(int, sizes):
        for v_squared in (0, int(rng.integers(bound)), bound):
            exact = model.acceptance(chosen, v_squared, size) * 2**63
            surely, never = int(exact - exact / 2**54) - 16, int(exact + exact / 2**54)
            for z_dot_v in (size, -size):
                assert surely < 0 or bliss.accepts(v_squared, z_dot_v, surely)
                assert never >= 2**63 or not bliss.accepts(v_squared, z_dot_v, never)
    for arguments in ((bound + 1, 0), (2**31, 0), (2**32 - 1, 0), (0, 2**24), (0, -(2**31))):
        assert not bliss.accepts(*arguments, 0)
