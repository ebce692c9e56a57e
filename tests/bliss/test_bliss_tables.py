"""The first layer: the tables, and the exact distributions that follow from them."""

import math
from dataclasses import replace
from fractions import Fraction

import pytest

from scripts.bliss import divergence, huffman, samplers
from scripts.bliss.sets import LEVELS, magnitudes, tails

each_level = pytest.mark.parametrize("level", LEVELS, ids=lambda level: level.name)


def test_values_that_were_computed_independently():
    level = LEVELS[0]
    assert samplers.powers(level)[0] == 0xFFFF4BBFF75E1E3393F6593B63F81A80
    assert samplers.powers(level)[20] == 0x0000D6D40420B85E545AF48B30452126
    cumulative = [int(tail * 2**128) for tail in tails(level.draw_variance(11))]
    assert cumulative[1] == 0xFAC55C0F9D5577B959A5B030A8024BCC
    assert cumulative[20] == 0x516A4AE5E4DA3C859067CCC8E8F66232
    assert cumulative[100] == 0x000005D9CF68681A8E6CDB4E345D82E7
    assert cumulative[256] == 1
    assert float(magnitudes(level.variance)[0]) == pytest.approx(0.00184929, abs=1e-8)
    assert [round(math.sqrt(each.variance), 4) for each in LEVELS] == [215.7277, 250.5499, 271.783]


def test_the_divergence_of_a_plain_table_is_the_known_one():
    variance = LEVELS[0].draw_variance(11)
    for bits, expected in ((64, -63), (96, -96), (128, -128)):
        entries = [int(tail * 2**bits) for tail in tails(variance)[1:]]
        real = divergence.of_cumulative(entries, bits, multiplier=0)
        found = divergence.kullback_leibler(real, magnitudes(variance))
        assert divergence.log2(found) == pytest.approx(expected, abs=1)


@each_level
@pytest.mark.parametrize("sampler", divergence.SAMPLERS)
def test_a_sampler_costs_less_than_a_bit(sampler, level):
    cost = divergence.cost(level, divergence.SAMPLERS[sampler](level))
    assert 0 < cost.bits_lost < 0.6
    assert sampler == "constant-time" or divergence.log2(cost.kullback_leibler) < -128


@each_level
def test_lost_precision_and_a_larger_multiplier_cost_more(level):
    coarse = [entry >> 39 for entry in samplers.constant_time(level)]
    assert (
        divergence.cost(level, divergence.of_cumulative(coarse, 40, level.multiplier)).bits_lost > 1
    )
    bolder = replace(level, multiplier=level.multiplier + 1)
    assert divergence.cost(level, divergence.SAMPLERS["constant-time"](bolder)).bits_lost > 1


@each_level
def test_a_huffman_code_is_complete_and_covers_the_bounds(level):
    words = huffman.codewords(level.name)
    assert sum(Fraction(1, 2 ** len(word)) for word in words.values()) == 1
    assert sum(a.startswith(b) for a in words.values() for b in words.values()) == len(words)
    assert max(words) == ((level.infinity_bound - 1) >> 8, (level.infinity_bound - 1) >> level.d)
