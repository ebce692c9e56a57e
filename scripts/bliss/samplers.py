"""What each sampler stores, as integers."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import takewhile

from .sets import LN2, Level, magnitudes, tails

DRAW_BITS = 79
HEAD_SHIFT = 16
PRECISION_BITS = 44
GUIDED_BYTES = 17
KNUTH_YAO_COLUMNS = 128
POWER_ROWS = 24
BINARY_GAUSSIAN_LIMIT = 16
ZIGGURAT_SIZES = (128, 256, 512)
ZIGGURAT_ONE = 2**127


@cache
def constant_time(level: Level) -> list[int]:
    """R[1], R[2], ... in units of 2^-79.

    An error e in a probability p costs e^2 / p, so an entry is rounded to a multiple of about
    2^-PRECISION_BITS * sqrt(p). The bits that this clears cost no logic and no instructions.
    """
    variance = level.draw_variance(level.multiplier)
    entries = []
    for tail, mass in list(zip(tails(variance), magnitudes(variance), strict=True))[1:]:
        half_log = (int(mass * 2**256).bit_length() - 256) // 2
        step = 2 ** max(0, DRAW_BITS - PRECISION_BITS + half_log)
        entries.append(round(tail * 2**DRAW_BITS / step) * step)
    # The search in the logic needs distinct entries.
    return list(dict.fromkeys(takewhile(bool, entries)))


def guided_width(zero_bytes: int) -> int:
    """The bytes kept after an entry's zero bytes. Smaller entries weigh less, and get fewer."""
    return min(9 - zero_bytes // 2, GUIDED_BYTES - zero_bytes)


def zero_bytes(entry: int) -> int:
    return GUIDED_BYTES - (entry.bit_length() + 7) // 8


@cache
def guided(level: Level) -> list[int]:
    """R[1], R[2], ... in units of 2^-136, shortened."""
    ideal = tails(level.draw_variance(level.published_multiplier))[1:]
    entries = []
    for entry in takewhile(bool, (int(tail * 256**GUIDED_BYTES) for tail in ideal)):
        zeros = zero_bytes(entry)
        entries.append(entry - entry % 256 ** (GUIDED_BYTES - zeros - guided_width(zeros)))
    return entries


def guided_storage(level: Level) -> tuple[list[int], list[tuple[int, int, int]]]:
    """The bytes that are kept. Then, for each number of zero bytes and once more for the end: the
    first i that has them, where its bytes begin, and how many there are."""
    entries = guided(level)
    data: list[int] = []
    groups: dict[int, tuple[int, int, int]] = {}
    for index, entry in enumerate(entries, 1):
        zeros = zero_bytes(entry)
        groups.setdefault(zeros, (index, len(data), guided_width(zeros)))
        data += entry.to_bytes(GUIDED_BYTES, "big")[zeros:][: guided_width(zeros)]
    return data, [*groups.values(), (len(entries) + 1, len(data), 0)]


def guide(level: Level) -> list[int]:
    """For each first byte of r, the least magnitude that can follow."""
    firsts = [entry >> 8 * (GUIDED_BYTES - 1) for entry in guided(level)]
    return [sum(first > byte for first in firsts) for byte in range(256)]


@cache
def knuth_yao(level: Level) -> list[int]:
    """The rows of the bit matrix: Pr(|x| = i) in units of 2^-128."""
    ideal = magnitudes(level.draw_variance(level.published_multiplier))
    return list(takewhile(bool, (int(mass * 2**KNUTH_YAO_COLUMNS) for mass in ideal)))


@cache
def powers(level: Level) -> list[int]:
    """E[i] = exp(-2^i / 2 sigma^2) in units of 2^-128."""
    return [int((-(2**i) * LN2 / level.k**2).exp() * 2**128) for i in range(POWER_ROWS)]


def bernoulli_rows(level: Level) -> int:
    """Enough of E for every candidate whose binary Gaussian part is 11 or less."""
    return (level.k * (level.k + 2 * level.k * 11)).bit_length()


@dataclass(frozen=True)
class Ziggurat:
    """Rectangle i, from 1 at the top, spans 0..widths[i] and heights[i] to heights[i - 1]."""

    widths: list[int]
    heights: list[int]  # in units of 2^-127


def _stack(level: Level, rectangles: int, weight: int, exact: bool) -> Ziggurat:
    """Stops early, with too few rectangles, when the stack passes the top of the curve."""
    widths, heights = [math.isqrt(124 * level.k**2)], [0]  # to where the curve is 2^-124
    while len(heights) <= rectangles and heights[-1] < ZIGGURAT_ONE:
        heights.append(heights[-1] + weight // (widths[-1] + 1))
        height = Decimal(min(heights[-1], ZIGGURAT_ONE)) / ZIGGURAT_ONE
        log = height.ln() / LN2 if exact else math.log2(height)
        widths.append(math.isqrt(int(-log * level.k**2)))
    return Ziggurat(widths[::-1], heights[::-1])


@cache
def ziggurat(level: Level, rectangles: int) -> Ziggurat:
    """The lightest rectangles, to 24 bits, that cover the curve."""
    low, high = 0, 8 << 24
    unit = ZIGGURAT_ONE >> 24
    while high - low > 1:
        middle = (low + high) // 2
        covers = _stack(level, rectangles, middle * unit, exact=False).heights[0] >= ZIGGURAT_ONE
        low, high = (low, middle) if covers else (middle, high)
    stack = _stack(level, rectangles, high * unit, exact=True)
    if len(stack.heights) != rectangles + 1 or stack.heights[0] < ZIGGURAT_ONE:
        raise ArithmeticError(f"no ziggurat of {rectangles} rectangles for set {level.name}")
    return stack
