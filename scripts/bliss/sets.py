"""The three levels of BLISS, and their ideal Gaussians in 100-digit arithmetic."""

import decimal
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import accumulate

decimal.getcontext().prec = 100
LN2 = Decimal(2).ln()
TAIL_SIGMAS = 18  # the mass beyond is below 2^-230


@dataclass(frozen=True)
class Level:
    name: str
    security: int
    k: int  # sigma = k / sqrt(2 ln 2), so that x has weight 2^(-x^2 / k^2)
    kappa: int
    d: int
    infinity_bound: int
    largest_secret: int  # of |2g + 1|
    shift_bound: int  # K of plain BLISS, which needs more attempts than BLISS-B
    multiplier: int  # of the constant-time sampler: a sample is x1 + multiplier * x2
    published_multiplier: int  # of the guided table and of Knuth-Yao

    @property
    def variance(self) -> Decimal:
        return self.k**2 / (2 * LN2)

    @property
    def attempts(self) -> Decimal:
        return (self.shift_bound / (2 * self.variance)).exp()

    @property
    def always_rejected(self) -> int:
        """A sample this large puts z1, or the rounded z2, over the infinity bound."""
        steps = ((self.infinity_bound - 1) >> self.d) + 1
        return (steps << self.d) + 2 + self.kappa * self.largest_secret

    def draw_variance(self, multiplier: int) -> Decimal:
        return self.variance / (1 + multiplier**2)


LEVELS = (
    Level("I", 128, 254, 23, 10, 2047, 3, 46539, multiplier=13, published_multiplier=11),
    Level("III", 160, 295, 30, 9, 1760, 5, 128113, multiplier=14, published_multiplier=12),
    Level("IV", 192, 320, 39, 8, 1613, 5, 244186, multiplier=14, published_multiplier=12),
)


@cache
def magnitudes(variance: Decimal) -> list[Decimal]:
    """Pr(|x| = i) under the discrete Gaussian."""
    ratio = (-1 / (2 * variance)).exp()
    weights = [2 * ratio ** (i * i) for i in range(int(TAIL_SIGMAS * variance.sqrt()))]
    weights[0] = Decimal(1)
    total = sum(weights)
    return [weight / total for weight in weights]


def tails(variance: Decimal) -> list[Decimal]:
    """R[i] = Pr(|x| >= i)."""
    return [Decimal(1), *reversed(list(accumulate(reversed(magnitudes(variance)[1:]))))]
