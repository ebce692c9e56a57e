"""Each sampler's exact distribution, from its stored integers, and its distance from the ideal.

docs/schemes.md has the argument. A distribution is a list of Pr(|x| = i); signs are uniform.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import pairwise

from . import samplers
from .sets import LN2, Level, magnitudes

ORDER = 512
SIGNATURES = 2**64
SAMPLES_AN_ATTEMPT = 1024
ATTEMPT_MARGIN = Decimal("1.001")

Distribution = list[Decimal]


def _normalised(weights: Sequence[int | Decimal]) -> Distribution:
    total = Decimal(sum(weights))
    return [weight / total for weight in weights]


def _without_half_the_zeros(weights: Sequence[Decimal]) -> Distribution:
    return _normalised([weights[0] / 2, *weights[1:]])


def convolved(weights: Sequence[int], multiplier: int) -> Distribution:
    """Of x1 + multiplier * x2, from the weights of a draw's magnitudes."""
    signed = [(x, weights[abs(x)] * (1 if x else 2)) for x in range(1 - len(weights), len(weights))]
    sums = [0] * ((multiplier + 1) * len(weights))
    for x1, weight1 in signed:
        for x2, weight2 in signed:
            sums[abs(x1 + multiplier * x2)] += weight1 * weight2
    return _normalised(sums)


def of_cumulative(entries: Sequence[int], bits: int, multiplier: int) -> Distribution:
    return convolved([a - b for a, b in pairwise([2**bits, *entries, 0])], multiplier)


def _constant_time(level: Level) -> Distribution:
    return of_cumulative(samplers.constant_time(level), samplers.DRAW_BITS, level.multiplier)


def _guided(level: Level) -> Distribution:
    bits = 8 * samplers.GUIDED_BYTES
    return of_cumulative(samplers.guided(level), bits, level.published_multiplier)


def _knuth_yao(level: Level) -> Distribution:
    return convolved(samplers.knuth_yao(level), level.published_multiplier)


def _bernoulli(level: Level) -> Distribution:
    rows = samplers.powers(level)[: samplers.bernoulli_rows(level)]
    chances = [Decimal(row) / 2**128 for row in rows]
    weights = []
    for x in range(samplers.BINARY_GAUSSIAN_LIMIT):
        for y in range(level.k):
            exponent = y * (y + 2 * level.k * x)
            weight = Decimal(exponent >> len(rows) == 0) / 2 ** (x * x)
            for i, chance in enumerate(chances):
                weight *= chance if exponent >> i & 1 else 1
            weights.append(weight)
    return _without_half_the_zeros(weights)


def ziggurat_curve(level: Level, x: int) -> int:
    """The curve as the C code rounds it."""
    value: int = samplers.ZIGGURAT_ONE
    for i, power in enumerate(samplers.powers(level)):
        if x * x >> i & 1:
            value = value * power >> 128
    return value


def _ziggurat(level: Level, rectangles: int) -> Distribution:
    stack = samplers.ziggurat(level, rectangles)
    weights = [Decimal(0)] * (stack.widths[-1] + 1)
    for i in range(1, rectangles + 1):
        share = Decimal(1) / (stack.widths[i] + 1)
        span = stack.heights[i - 1] - stack.heights[i]
        for x in range(stack.widths[i] + 1):
            if i > 1 and x <= stack.widths[i - 1]:
                weights[x] += share
            else:
                below = -((stack.heights[i] - ziggurat_curve(level, x) << 128) // span)
                weights[x] += share * min(max(below, 0), 2**128) / 2**128
    return _without_half_the_zeros(weights)


SAMPLERS: dict[str, Callable[[Level], Distribution]] = {
    "constant-time": _constant_time,
    "bernoulli": _bernoulli,
    "knuth-yao": _knuth_yao,
    "cdt": _guided,
    **{f"ziggurat-{m}": partial(_ziggurat, rectangles=m) for m in samplers.ZIGGURAT_SIZES},
}


@dataclass(frozen=True)
class Cost:
    """The divergences are of one sample, in nats."""

    kullback_leibler: Decimal
    log_renyi: Decimal
    bits_lost: Decimal


def kullback_leibler(real: Sequence[Decimal], ideal: Sequence[Decimal]) -> Decimal:
    return Decimal(sum(p * (p / q).ln() for p, q in zip(real, ideal, strict=False) if p))


def cost(level: Level, distribution: Distribution) -> Cost:
    """Over 2^64 signatures. Samples that always lose their attempt count as one outcome."""
    cut = level.always_rejected
    real, ideal = (
        [*masses[:cut], *[Decimal(0)] * (cut - len(masses)), Decimal(sum(masses[cut:]))]
        for masses in (distribution, magnitudes(level.variance))
    )
    moment = Decimal(sum(q * (p / q) ** ORDER for p, q in zip(real, ideal, strict=True)))
    samples = SIGNATURES * level.attempts * ATTEMPT_MARGIN * SAMPLES_AN_ATTEMPT
    lost = (level.security + samples * moment.ln() / LN2) / ORDER
    return Cost(kullback_leibler(real, ideal), moment.ln() / (ORDER - 1), lost)


def log2(value: Decimal) -> float:
    return float(value.ln() / LN2)
